// Works out the memory and the cores that all steps may take together.
#include "schedule/schedule.h"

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
