// Explains the known failures that a scan finds. Beyond its fixed words, a diagnosis can give
// details from the line that matched and from the call that failed.
#pragma once

#include "diagnose/scan.h"
#include "plan/plan.h"

// After a failed call: adds a few lines of cause and remedy, when the failure is a known one.
void diagnose_failure(const Plan *plan, Buffer errors);

typedef struct {
    const char *line;  // that matched
    const char *cause; // NULL when a closer look shows that the diagnosis does not apply
    const char *remedy;
    const char *repair; // the default rule that prevents it, or NULL
    Strings offers;     // "NVCC_SHIM_ENABLE=RULE does this"
} Explanation;

// `plan` is NULL for a log.
Explanation diagnose_explain(const ScanMatch *match, const Plan *plan);
bool diagnose_has_detail(const char *name);
