#include "schedule/schedule.h"

#include <math.h>

#include "base/text.h"
#include "schedule/forecast.h"

uint64_t budget_reserve(uint64_t total) {
    return (uint64_t)fmin(48 * MEGABYTE + (double)total / 40, 2048 * MEGABYTE);
}

Budget schedule_budget(const Settings *settings) {
    Budget budget = {.machine = os_machine("")};
    uint64_t total = budget.machine.total_bytes;
    budget.reserve = budget_reserve(total);
    budget.memory = total > budget.reserve ? total - budget.reserve : 0;
    uint64_t set = settings->memory.bytes + total / 100 * settings->memory.percent;
    budget.is_set = set && set < budget.memory;
    if (budget.is_set)
        budget.memory = set;
    budget.jobs = settings->jobs ? settings->jobs : budget.machine.cores;
    return budget;
}

const char *budget_describe(const Budget *budget) {
    if (budget->is_set)
        return text_format("%s (the `memory` setting)", text_size(budget->memory));
    return text_format("%s (%s, less a reserve)", text_size(budget->memory), budget->machine.limit);
}

const char *schedule_subject(const Plan *plan) {
    if (plan->sources.count)
        return plan->sources.items[0];
    return plan->outputs.count ? plan->outputs.items[0] : "";
}

static HistoryKey call_key(const Plan *plan) {
    return history_key(schedule_subject(plan), plan->flavour, "nvcc");
}

void schedule_learn_call(const Plan *plan, uint64_t peak_bytes, double seconds) {
    Curve curve = {(double)peak_bytes / MEGABYTE, seconds / 4, seconds};
    history_learn(plan->settings->state_dir, call_key(plan), 0, curve);
}

const char *schedule_describe(const Plan *plan) {
    if (plan->is_probe || (plan->kind != CALL_COMPILE && plan->kind != CALL_LINK))
        return "not scheduled";
    Budget budget = schedule_budget(plan->settings);
    Seat seat = {.tool = TOOL_NVCC,
                 .known = history_find(plan->settings->state_dir, call_key(plan), 0)};
    Forecast forecast = forecast_step(&seat, &(Samples){0});
    return text_format("about %s at its peak (%s), of a budget of %s",
                       text_megabytes(forecast.curve.peak),
                       forecast.basis == BASIS_HISTORY ? "measured last time" : "a first guess",
                       budget_describe(&budget));
}
