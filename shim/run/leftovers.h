// What a call that is cut short would leave behind.
#pragma once

#include "os/child.h"
#include "plan/plan.h"

typedef struct {
    Strings outputs;
    uint64_t *stamps; // of the outputs, before the call
    const Child *nvcc;
} Leftovers;

Leftovers leftovers_watch(const Plan *plan, const Child *nvcc);
// Removes the outputs that the call has touched, which may be partial, and nvcc's temporary files.
// Takes a Leftovers, in the form that os_watchdog_start calls.
void leftovers_remove(const void *context);
void leftovers_remove_temporary(int nvcc_pid);
