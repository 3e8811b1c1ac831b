// Decides which steps run. Pure: every shim that reads the same seats reaches the same verdicts,
// and acts only on its own. docs/scheduling.md gives the reasons.
#pragma once

#include <stddef.h>

#include "schedule/forecast.h"

typedef enum {
    VERDICT_RUN,
    VERDICT_AWAIT_CORE,
    VERDICT_AWAIT_MEMORY,
    VERDICT_PAUSE, // stop growing until memory is freed
    VERDICT_EVICT, // give the memory back, and queue again
} Verdict;

typedef struct {
    const Seat *seat;
    uint32_t number; // the seat's place in the ledger
    Forecast forecast;
    Verdict verdict;
} Claim;

typedef VEC(Claim) Claims;

typedef struct {
    double available; // MB, now
    double falling;   // MB a second, lately
    double reserve;   // MB to leave alone
    bool settling;    // a step was evicted so lately that `available` may not show it yet
} Memory;

// Sets each claim's forecast and verdict, and reorders the claims: started steps first, then the
// queue. Returns the MB that are spare now.
double policy_decide(Claims claims, const Samples *samples, Memory memory);

// Whether the step has to do something about its verdict.
bool claim_must_act(const Claim *claim);
