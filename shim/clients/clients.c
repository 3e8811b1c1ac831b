#include "clients/clients.h"

#include <string.h>

#include "base/env.h"
#include "base/message.h"
#include "clients/depfile.h"
#include "clients/fingerprint.h"
#include "clients/launcher.h"
#include "clients/mixed.h"

// `disable = all` spares the fingerprint. An object that ccache stored without one would be served
// again after the rules were switched back on.
static bool fingerprint_is_on(const Plan *plan) {
    VEC_EACH (entry, &plan->settings->switches)
        if (strstr(text_lower(entry->value), RULE_FINGERPRINT))
            return plan_rule_is_on(plan, RULE_FINGERPRINT);
    return true;
}

static void apply(Plan *plan, const char *rule, const char *reason) {
    VEC_PUSH(&plan->changes, (Change){rule, reason});
}

// The reason that the plan gives for a rule, or NULL when the rule does not apply.
static const char *applied(const Plan *plan, const char *rule) {
    VEC_EACH (change, &plan->changes)
        if (text_equal(change->rule, rule))
            return change->reason;
    return NULL;
}

// sccache has the depfile written by a call of its own, with -M.
static const char *depfile_of(const Plan *plan) {
    return plan->kind == CALL_PREPROCESS && fingerprint_front() == FRONT_SCCACHE
               ? command_value(&plan->command, OPT_DEPENDENCY_OUTPUT)
               : plan->depfile;
}

// A call that only happens to be made inside a build tree is not CMake's to link.
static bool is_for_cmake(const Plan *plan) {
    VEC_EACH (output, &plan->outputs)
        if (strstr(*output, "CMakeFiles"))
            return true;
    return false;
}

static const char *check_toolkits(Plan *plan) {
    bool builds = plan->kind == CALL_COMPILE || plan->kind == CALL_LINK ||
                  (plan->is_dry_run && fingerprint_front() == FRONT_SCCACHE);
    Mixture mixture = builds ? mixed_find(&plan->toolkit) : (Mixture){0};
    if (!mixture.text || !plan_rule_is_on(plan, RULE_MIXED))
        return NULL;
    if (mixture.is_grave && is_for_cmake(plan))
        return text_format("%s. NVCC_SHIM_DISABLE=" RULE_MIXED " builds it as it is", mixture.text);
    apply(plan, RULE_MIXED, mixture.text);
    return NULL;
}

const char *clients_plan(Plan *plan) {
    if (launcher_take_back(plan))
        return NULL;
    if (fingerprint_is_wanted(plan) && fingerprint_is_on(plan))
        apply(plan, RULE_FINGERPRINT,
              "a cache hashes this output, so it ends with a fingerprint of the toolkit and "
              "settings");
    const char *error = launcher_plan(plan);
    if (error || plan->is_probe)
        return error;
    if (plan->settings->files.count && depfile_of(plan) && plan_rule_is_on(plan, RULE_DEPFILE))
        apply(plan, RULE_DEPFILE,
              text_format("the depfile also names %s, so that a change there rebuilds the object",
                          text_join(plan->settings->files, " and ")));
    return check_toolkits(plan);
}

Strings clients_begin(const Plan *plan) {
    const char *mixture = applied(plan, RULE_MIXED);
    if (mixture)
        message_warning("%s", mixture);
    Strings cache_command = launcher_begin(plan);
    if (!cache_command.count && plan->toolkit.is_script)
        env_set(SCRIPT_VARIABLE, plan->toolkit.nvcc);
    return cache_command;
}

void clients_finish(const Plan *plan) {
    launcher_finish(plan);
    if (applied(plan, RULE_DEPFILE))
        depfile_add(depfile_of(plan), plan->settings->files);
    if (applied(plan, RULE_FINGERPRINT))
        fingerprint_append(plan);
}
