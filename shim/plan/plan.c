#include "plan/plan.h"

#include "clients/clients.h"

const char *plan_make(const Settings *settings, const Toolkit *toolkit, Invocation invocation,
                      Plan *plan) {
    *plan = (Plan){.settings = settings, .toolkit = *toolkit, .argv = STRINGS(toolkit->nvcc)};
    strings_append(&plan->argv, invocation.arguments);
    return clients_plan(plan);
}
