#include "schedule/death.h"

#include <string.h>

#include "base/arena.h"
#include "base/message.h"

// How the tools report that they, or their own children, could not get memory.
static const char *const signs[] = {
    "*catastrophic error*: out of memory*",
    "ptxas* fatal *: Memory allocation failure*",
    "nvlink fatal *: Memory allocation failure*",
    "LLVM ERROR: out of memory*",
    "*: fatal error: Killed signal terminated program*",
    "*: error: unable to execute command: Killed*",
    "*: fatal error: ld terminated with signal 9*",
    "nvcc* error *: * died due to signal 9*",
    "cc1*: out of memory allocating*",
    "virtual memory exhausted*",
    "*fatal error C1060*",
};

// Compilers indent the source that they quote, and repeat the text of #error and static_assert.
static bool says_out_of_memory(Buffer text) {
    Strings lines = text_split(buffer_text(text), "\r\n");
    VEC_EACH (line, &lines) {
        if (**line == ' ' || strstr(*line, "#error") || strstr(*line, "assert"))
            continue;
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (text_matches(*line, signs[i]))
                return true;
    }
    return false;
}

bool died_for_memory(const Child *child) {
    return os_was_killed(child->ending) ||
           (!ending_is_success(child->ending) &&
            (says_out_of_memory(child->errors) || says_out_of_memory(child->output)));
}

void death_explain(const Settings *settings, const char *source, const char *step, StepCost cost) {
    Budget budget = schedule_budget(settings);
    message_error("%s (%s) ran out of memory%s: it had taken %s and needed more; the budget is "
                  "%s, with %s available now",
                  source, step, cost.restarts ? " although it ran alone" : "",
                  text_size(cost.peak_bytes), budget_describe(&budget),
                  text_size(os_available_memory(&budget.machine)));
    message_note("a lower -j will not help: split the file, instantiate fewer kernels in it, "
                 "drop -G, close other programs, raise any container or ulimit cap, or add "
                 "swap");
}
