#include "clients/rebuilds.h"

#include "clients/depfile.h"
#include "clients/fingerprint.h"

// sccache has the depfile written by a call of its own, with -M.
static const char *depfile_of(const Plan *plan) {
    return plan->kind == CALL_PREPROCESS && fingerprint_front() == FRONT_SCCACHE
               ? command_value(&plan->command, OPT_DEPENDENCY_OUTPUT)
               : plan->depfile;
}

void rebuilds_plan(Plan *plan) {
    if (plan->settings->files.count && depfile_of(plan) && plan_rule_is_on(plan, RULE_DEPFILE))
        plan_add_change(
            plan, RULE_DEPFILE,
            text_format("the depfile also names %s, so that a change there rebuilds the object",
                        text_join(plan->settings->files, " and ")));
}

void rebuilds_begin(const Plan *plan) {
    (void)plan;
}

void rebuilds_finish(const Plan *plan) {
    if (plan_change(plan, RULE_DEPFILE))
        depfile_add(depfile_of(plan), plan->settings->files);
}

void rebuilds_before_exec(Settings *settings, Strings command) {
    (void)settings;
    (void)command;
}
