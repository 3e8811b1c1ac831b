// Reads the ledger and the machine's memory, and asks the policy what each step should do.
#pragma once

#include "schedule/ledger.h"
#include "schedule/schedule.h"

// `own` is this process's entry, or NULL. Updates `header`, which the caller may then write.
Candidates snapshot_take(const Ledger *ledger, const Budget *budget, const LedgerEntry *own,
                         LedgerHeader *header);
// Takes in a reading of the available memory, in MB. Pure.
Memory snapshot_memory(LedgerHeader *header, Candidates candidates, double available,
                       double reserve, double now);
// How long the next snapshot can wait, with this many MB spare.
int snapshot_interval_ms(double spare);
// "waits for memory, and needs about 2.1 GB"
const char *candidate_describe(const Candidate *candidate);
