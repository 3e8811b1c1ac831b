// What a diagnosis can say beyond its fixed words, from the line that matched and the failed call.
#pragma once

#include "diagnose/scan.h"
#include "plan/plan.h"

typedef struct {
    const char *cause; // NULL when a closer look shows that the diagnosis does not apply
    const char *remedy;
    const char *repair; // the default rule that prevents it, or NULL
    Strings offers;     // "NVCC_SHIM_ENABLE=RULE does this"
} Advice;

// `plan` is NULL for a log.
Advice details_advise(const Finding *finding, const Plan *plan);
bool details_exist(const char *name);
