// Runs a step when there is a core and memory for it, and measures it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "os/child.h"
#include "os/machine.h"
#include "schedule/history.h"
#include "schedule/seat.h"
#include "settings/settings.h"

// What all of the user's compiles may take together.
typedef struct {
    Machine machine;
    uint64_t memory;  // bytes, when nothing else runs: the setting, or the total less the reserve
    uint64_t reserve; // bytes that are always left available
    bool is_set;      // by the `memory` setting
    uint32_t jobs;
} Budget;

Budget schedule_budget(const Settings *settings);
// Room for the compilers' own code, and for what grows between two measurements.
uint64_t budget_reserve(uint64_t total_bytes);
// "5.2 GB (the machine's memory, less a reserve)"
const char *budget_describe(const Budget *budget);

// Whether more than one step may run at once, and there is a ledger to keep count of them.
bool schedule_can_spread(const Settings *settings);
// The folder that holds the ledger, or NULL when there can be none.
const char *schedule_ledger_folder(const Settings *settings);
typedef struct {
    Launch launch;
    Tool tool;
    const char *name; // "cicc compute_80"
    const char *source;
    uint64_t flags_hash;
    uint64_t input_bytes;
    uint64_t call;   // when its call began, by clock_nanoseconds
    bool once;       // it cannot be run a second time
    bool elsewhere;  // a cache may do the work in another process, or skip it: learn nothing
    bool hands_over; // its call's next step is sure to arrive at once, and gets its core
    int terminal;    // where to explain a long wait, or -1
    void (*abandoned)(int pid); // clears up after an attempt that was killed; may be NULL
} Step;

typedef struct {
    double waited; // seconds
    double ran;
    uint64_t peak_bytes; // in any attempt
    uint32_t restarts;
    uint32_t out_of_memory; // a Death: not 0 when it was killed or refused memory for the last time
    uint64_t left_bytes;    // what was available then
} StepCost;

typedef struct {
    Child child; // the last attempt
    int error;   // from os_spawn
    bool cancelled;
    StepCost cost;
} StepResult;

// Uses only the settings' memory, jobs, state_dir and ledger_dir.
void schedule_run(const Settings *settings, const Step *step, StepResult *result);
