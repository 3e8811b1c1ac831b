// The part of the rule `stub-mode` that waits for the run.
#pragma once

#include "plan/plan.h"
#include "run/journal.h"

// Before a step. Under `per-file` it may take nvcc's flag for static stubs out of the command.
Strings stubs_before_step(const Briefing *briefing, JournalEntry *entry, Strings argv);
// After the host compiler has made an object. False when the object cannot be written.
bool stubs_after_step(const Briefing *briefing, JournalEntry *entry, const char *object);
// The same, for the objects of a call whose steps did not come back through the shim.
bool stubs_after_call(const Plan *plan, JournalEntry *entry);
