#include "clients/clients.h"

#include <string.h>

#include "base/message.h"
#include "clients/fingerprint.h"
#include "clients/front.h"
#include "clients/launcher.h"
#include "clients/mixed.h"
#include "clients/rebuilds.h"

// `disable = all` spares the fingerprint. An object that ccache stored without one would be served
// again after the rules were switched back on.
static bool fingerprint_is_on(const Plan *plan) {
    VEC_EACH (entry, &plan->settings->switches)
        if (strstr(text_lower(entry->value), RULE_FINGERPRINT))
            return plan_rule_is_on(plan, RULE_FINGERPRINT);
    return true;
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
    plan_add_change(plan, RULE_MIXED, mixture.text);
    return NULL;
}

const char *clients_plan(Plan *plan) {
    if (launcher_take_back(plan))
        return NULL;
    if (fingerprint_is_wanted(plan) && fingerprint_is_on(plan))
        plan_add_change(
            plan, RULE_FINGERPRINT,
            "a cache hashes this output, so it ends with a fingerprint of the toolkit and "
            "settings");
    if (front_lacks_fingerprint(plan) && fingerprint_is_on(plan))
        plan_add_change(
            plan, RULE_FINGERPRINT,
            "ccache has not hashed the fingerprint, so the compile is left to its fallback");
    const char *error = launcher_plan(plan);
    if (error || plan->is_probe)
        return error;
    // No build tool would make the object again once the toolkit answers.
    if (plan->kind == CALL_COMPILE && plan->toolkit.was_interrupted)
        return text_format("%s. Without its answer the object could differ, so nothing was "
                           "compiled; run the build again",
                           plan->toolkit.unanswered);
    rebuilds_plan(plan);
    return check_toolkits(plan);
}

Strings clients_begin(const Plan *plan) {
    if (plan->kind == CALL_COMPILE && plan_change(plan, RULE_FINGERPRINT))
        front_decline(plan);
    const char *mixture = plan_change(plan, RULE_MIXED);
    if (mixture)
        message_warning("%s", mixture);
    rebuilds_begin(plan);
    return launcher_begin(plan);
}

void clients_finish(const Plan *plan) {
    if (plan->kind == CALL_COMPILE && !plan->is_probe && plan->toolkit.unanswered)
        message_warning("%s, so this was compiled without the rules that need its answer",
                        plan->toolkit.unanswered);
    launcher_finish(plan);
    rebuilds_finish(plan);
    if (plan_change(plan, RULE_FINGERPRINT))
        fingerprint_append(plan);
}
