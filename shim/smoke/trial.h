// One smoke run, in a second shim. That lets it go on beside a compile, and a GPU that hangs in
// the driver, where no signal reaches, can hold up only a grandchild that nobody waits for.
#pragma once

#include "os/child.h"
#include "smoke/recipe.h"
#include "smoke/verdict.h"

// For a caller that has nothing to do but wait.
enum { TRIAL_FULL_TIME_MS = 60 * 1000 };

typedef struct {
    Recipe recipe;
    const char *folder;
    const char *failure; // why it did not start, or NULL
    uint64_t started;
    Child child;
} Trial;

// The verdict is saved as soon as it is known, for other compiles to find.
void trial_start(Trial *trial, const Recipe *recipe);
// Waits until `limit_ms` after the start at most. False when the shim is told to stop meanwhile.
bool trial_await(Trial *trial, int limit_ms, Verdict *verdict);
// Both of those. Ends the shim when it is told to stop.
Verdict trial_run(const Recipe *recipe);

// The second shim's main.
int trial_main(Strings arguments);
