// The processes above this one.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char name[16];     // as ps shows it
    uint64_t identity; // differs from that of any other process since the machine started
} Process;

typedef struct {
    const Process *items;
    size_t count;
} Ancestry;

// This process, then its parent, and so on, as they were at the first call. Empty where that cannot
// be told.
Ancestry os_ancestry(void);
// Sets the name, of at most 15 characters, that descendants find in their ancestry.
void os_set_process_name(const char *name);
