// The processes that descend from the shim, as /proc shows them.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/vec.h"

typedef VEC(pid_t) Pids;

typedef struct {
    uint64_t private_bytes; // cannot be reclaimed
    uint64_t mapped_bytes;  // backed by files
} ProcessMemory;

ProcessMemory process_memory(pid_t pid);

Pids tree_children(pid_t pid);

// Each of these covers the process and its descendants, parents first.
Pids tree_of(pid_t pid);
void tree_signal(pid_t pid, int number);
// Kills the processes that do the work, and asks the drivers above them to end, so that those
// remove their temporary files.
void tree_end(pid_t pid);
// The same, and returns once they have all gone. It leaves alone a process that has ended, and a
// server, such as sccache's, which has left this process group. False for those.
bool tree_end_and_wait(pid_t pid);

// The processes that are stopped. Should this one die, they go on by themselves.
typedef struct {
    struct {
        pid_t pid;
        int pipe[2];
    } stopped[32];
    size_t count;
} Pause;

// It may be called again, for processes that somebody else has continued.
void tree_pause(pid_t pid, Pause *pause);
void tree_resume(Pause *pause);
