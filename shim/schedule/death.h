// Running out of memory: whether a step is about to, whether it did, and why. Pure.
#pragma once

#include "os/child.h"
#include "schedule/entry.h"

// How a shell reports a SIGKILL.
enum { KILLED_EXIT_CODE = 137 };

typedef enum {
    DEATH_NONE,           // it succeeded, crashed or found an error
    DEATH_TOO_LARGE,      // it filled the memory itself
    DEATH_CROWDED_OUT,    // other programs held much of the memory
    DEATH_PROCESS_LIMIT,  // it met a limit on each process
    DEATH_REFUSED,        // it was refused memory, although there was plenty
    DEATH_KILLED_OUTSIDE, // it was killed, although there was plenty
} Death;

// Globs for the lines with which a step's program reports a lack of memory. NULL ends each list.
typedef struct {
    const char *const *refusals; // it could not get memory
    const char *const *kills;    // a child of its own was killed
} MemorySigns;

// In bytes.
typedef struct {
    uint64_t total;
    uint64_t left;
    uint64_t held;          // by the step
    uint64_t process_limit; // os_process_memory_limit
} MemoryAtDeath;

// Whether it may have: a SIGKILL does not say who sent it.
bool died_for_memory(const Child *child, MemorySigns signs);
Death death_cause(const Child *child, MemorySigns signs, MemoryAtDeath memory);
uint64_t death_held_by_others(MemoryAtDeath memory);

// When the kernel kills at a cgroup's limit, Kubernetes and systemd end the whole container or
// shell. So the shim watches a lone step's headroom, and ends the step itself, as late as it can.
typedef struct {
    double left; // MB, at the last reading that differed from the one before
    double used; // by the step at that time
} Headroom;

// Takes in a reading of the MB that are left. True when the step is about to use them up.
bool headroom_is_used_up(Headroom *headroom, const LedgerEntry *entry, double left);
