#include "diagnose/diagnose.h"

#include "diagnose/details.h"
#include "os/message.h"
#include "rules/rule.h"

enum { MOST_NOTED = 2 }; // Later errors mostly follow from the first.

// nvcc says nothing at all when a step's command line is too long to start.
static Findings silent_failure(const Plan *plan, Diagnoses diagnoses) {
    Findings findings = {0};
    if (repairs_overflows_step(&plan->command))
        VEC_PUSH(&findings, (Finding){diagnoses_find(diagnoses, "command-too-long"), 0, ""});
    return findings;
}

static bool note_finding(const Finding *finding, const Plan *plan) {
    Advice advice = details_advise(finding, plan);
    if (!advice.cause)
        return false;
    message_note("%s", advice.cause);
    message_note("%s", advice.remedy);
    if (advice.offers.count)
        message_note("or %s", text_join(advice.offers, ", or "));
    return true;
}

void diagnose_failure(const Plan *plan, Buffer errors) {
    Diagnoses diagnoses = diagnoses_built_in();
    // Under --run, the user's program has written to the same stream.
    Scan *scan = scan_start(diagnoses, plan->job.runs_program ? SOURCE_LOG : SOURCE_NVCC);
    scan_add(scan, errors.items, errors.count);
    Findings findings = scan_finish(scan);
    if (!errors.count)
        findings = silent_failure(plan, diagnoses);
    unsigned noted = 0;
    for (size_t i = 0; i < findings.count && noted < MOST_NOTED; i++)
        noted += note_finding(&findings.items[i], plan);
    if (noted)
        message_note("the nvcc that ran is %s, CUDA %s, found by %s", plan->toolkit.nvcc,
                     version_text(plan->toolkit.version), plan->toolkit.found_by);
}
