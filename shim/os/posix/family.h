// The processes that descend from the shim, as /proc shows them.
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/vec.h"

typedef VEC(pid_t) Pids;

typedef struct {
    uint64_t private_bytes; // cannot be reclaimed
    uint64_t mapped_bytes;  // backed by files
} ProcessMemory;

ProcessMemory process_memory(pid_t pid);

// Each of these covers the process and its descendants, parents first.
Pids family_of(pid_t pid);
void family_signal(pid_t pid, int number);
// Kills the processes that do the work, and asks the drivers above them to end, so that those
// remove their temporary files.
void family_end(pid_t pid);

// Marks the environment, so that os_end_strays knows descendants even after their parents died.
void family_mark(void);
