// Tells a step that ran out of memory from one that crashed or found an error, and says why it did.
#pragma once

#include <stdbool.h>

#include "schedule/schedule.h"

// How a shell, and so nvcc, reports a SIGKILL.
enum { KILLED_EXIT_CODE = 137 };

typedef enum {
    DEATH_NONE,           // it succeeded, crashed or found an error
    DEATH_TOO_LARGE,      // it filled the memory itself
    DEATH_CROWDED_OUT,    // other programs held much of the memory
    DEATH_PROCESS_LIMIT,  // it met a limit on each process
    DEATH_REFUSED,        // it was refused memory, although there was plenty
    DEATH_KILLED_OUTSIDE, // it was killed, although there was plenty
} Death;

// Whether it may have: a SIGKILL does not say who sent it.
bool died_for_memory(const Child *child);

// In bytes, at the moment of a death.
typedef struct {
    uint64_t total;
    uint64_t left;
    uint64_t held;          // by the step
    uint64_t process_limit; // os_process_memory_limit
} DeathScene;

// Pure.
Death death_cause(const Child *child, DeathScene scene);
// Tells the user why a step whose cost has `out_of_memory` has failed the compile.
void death_explain(const Settings *settings, const char *source, const char *step, StepCost cost);
