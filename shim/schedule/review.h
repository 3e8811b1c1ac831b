// One look at the ledger and the machine, with the policy's verdicts on what it shows.
#pragma once

#include "schedule/ledger.h"
#include "schedule/schedule.h"

// `own` is this process's seat, or NULL. Updates `notes`, and changes nothing else.
Claims review_seats(const Ledger *ledger, const Budget *budget, const Seat *own, Notes *notes);

// Takes in a reading of the available memory, in MB. Pure.
Memory review_memory(Notes *notes, Claims claims, double available, double reserve, double now);

// How long the next review can wait, with this many MB spare.
int review_interval_ms(double spare);

// "waits for memory, and needs about 2.1 GB"
const char *claim_describe(const Claim *claim);
