// What each step of one call leaves for the shim that runs nvcc, and for the later steps.
#pragma once

#include <stdbool.h>

#include "schedule/schedule.h"

typedef struct {
    const char *name;    // "cicc compute_80"
    const char *program; // its file name
    const char *product; // its last argument, without what differs between two runs of nvcc
    const char *source;  // the CUDA source that it compiles, or ""
    Ending ending;
    StepCost cost;
    bool weak_stubs;
    Buffer output; // empty unless the call holds output back
    Buffer errors;
} JournalEntry;

typedef VEC(JournalEntry) Journal;

bool journal_add(const char *path, const JournalEntry *entry);
// In the order that the steps ended. Empty when `path` is NULL.
Journal journal_read(const char *path);

// Writes what the step printed to this process's own streams.
void journal_print(const JournalEntry *entry);
