// The processes that descend from the shim, as /proc shows them.
#pragma once

#include <stdint.h>
#include <sys/types.h>

typedef struct {
    uint64_t private_bytes; // cannot be reclaimed
    uint64_t mapped_bytes;  // backed by files: the most that any one process has
} FamilyMemory;

// Each covers the process and its descendants.
FamilyMemory family_memory(pid_t pid);
void family_signal(pid_t pid, int number);

// Marks the environment, so that os_end_strays knows descendants even after their parents died.
void family_mark(void);
// Dismisses the guardian that os_guard started, if any.
void family_unguard(void);
