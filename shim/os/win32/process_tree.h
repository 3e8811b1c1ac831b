// The processes that descend from the shim, as job objects list them.
//
// Servers are no part of a family. cl starts mspdbsrv.exe, which all of the user's compiles then
// share, so a job must never be ended as a whole.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

#include "base/vec.h"

// Takes a process that has not run yet, and returns the job that will list its family.
HANDLE tree_found(HANDLE process);

typedef struct {
    uint64_t private_bytes; // committed now
    uint64_t highest_bytes; // the most that any one living member has had
} FamilyMemory;

FamilyMemory tree_memory(HANDLE job);
void tree_pause(HANDLE job, bool paused);
void tree_kill(HANDLE job); // returns once they have ended

// When os_watchdog_start started this process, does the watchdog's work and never returns.
void family_serve_if_watchdog(Strings arguments);
// Dismisses the watchdog that os_watchdog_start started, if any.
void family_unguard(void);
