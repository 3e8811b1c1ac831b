// The file through which the shims of one call work together. It has no name, and lasts as long as
// the call's own shim. That shim writes a briefing at its start. The steps append what they print,
// as it comes, and then how they ended. A process has one journal, and carries on without it.
#pragma once

#include <stdbool.h>

#include "schedule/schedule.h"

typedef struct {
    Settings settings; // only stub_mode, and what schedule_run uses
    const char *source;
    uint64_t flags_hash;
    uint64_t began; // by clock_nanoseconds
    bool once;      // its input or output is a stream, so nothing may run twice
    bool has_stub_work;
    bool holds_output; // steps leave it to the call's shim to print for them
    bool host_leads;   // under threads, cudafe++ is sure to follow the host's preprocessor at once
    const char *terminal; // a path to the user's terminal, or NULL
} Briefing;

typedef struct {
    const char *name;    // "cicc compute_80"
    const char *program; // its file name
    const char *product; // its last argument, without what differs between two runs of nvcc
    const char *source;  // the CUDA source that it compiles, or ""
    const char *input;
    const char *host_source; // what cudafe++ wrote for the host compiler, or ""
    const char *aliases;     // the symbols that were added to its object, with spaces between
    int attempt;             // the process id of its last attempt
    bool has_printed;
    bool weak_stubs;
    Ending ending;
    StepCost cost;
} JournalEntry;

typedef VEC(JournalEntry) Journal;

// Starts a new journal. Returns its descriptor, or a negative number.
int journal_create(const Briefing *briefing);
// In a step. False when the path leads to no journal.
bool journal_open(const char *path, Briefing *briefing);

// What is common to all of the call's steps.
Step journal_step(const Briefing *briefing, Strings argv);
bool journal_add(const JournalEntry *entry);
// In the order that the steps ended.
Journal journal_read(void);

// Writes what an attempt printed to this process's own streams. Adds the start of its errors to
// `errors`, unless that is NULL.
void journal_print(int attempt, Buffer *errors);
// For a call that is cut short: prints all that nobody has printed yet.
void journal_print_rest(void);
