#include "schedule/death.h"

#include <string.h>

#include "os/message.h"

// How the tools report that they could not get memory.
static const char *const refusals[] = {
    "*catastrophic error*: out of memory*",
    "ptxas* fatal *: Memory allocation failure*",
    "nvlink fatal *: Memory allocation failure*",
    "LLVM ERROR: out of memory*",
    "cc1*: out of memory allocating*",
    "virtual memory exhausted*",
    "*fatal error C1060*",
    NULL,
};

// How they report that a child of theirs was killed.
static const char *const kills[] = {
    "*: fatal error: Killed signal terminated program*",
    "*: error: unable to execute command: Killed*",
    "*: fatal error: ld terminated with signal 9*",
    "nvcc* error *: * died due to signal 9*",
    NULL,
};

// Compilers indent the source that they quote, and repeat the text of #error and static_assert.
static bool shows(Buffer text, Strings signs) {
    Strings lines = text_split(buffer_text(text), "\r\n");
    VEC_EACH (line, &lines) {
        if (**line == ' ' || strstr(*line, "#error") || strstr(*line, "assert"))
            continue;
        if (text_matches_any(*line, signs))
            return true;
    }
    return false;
}

static bool reports(const Child *child, const char *const *signs) {
    return !ending_is_success(child->ending) &&
           (shows(child->errors, strings_from(signs)) || shows(child->output, strings_from(signs)));
}

bool died_for_memory(const Child *child) {
    return os_was_killed(child->ending) || reports(child, kills) || reports(child, refusals);
}

// The other codes that os_was_killed takes are those with which Windows refuses memory.
static bool got_sigkill(const Child *child) {
    return child->ending.signal || child->ending.code == KILLED_EXIT_CODE || reports(child, kills);
}

static uint64_t held_by_others(uint64_t total, uint64_t left, uint64_t held) {
    return total > left + held ? total - left - held : 0;
}

Death death_cause(const Child *child, DeathScene scene) {
    if (!died_for_memory(child))
        return DEATH_NONE;
    bool refused = reports(child, refusals) || !got_sigkill(child);
    if (refused && scene.process_limit < scene.held + scene.left)
        return DEATH_PROCESS_LIMIT;
    // Programs such as earlyoom kill while a tenth is still free.
    if (scene.left > scene.total / 10 + budget_reserve(scene.total))
        return refused ? DEATH_REFUSED : DEATH_KILLED_OUTSIDE;
    return held_by_others(scene.total, scene.left, scene.held) > scene.total / 4 ? DEATH_CROWDED_OUT
                                                                                 : DEATH_TOO_LARGE;
}

void death_explain(const Settings *settings, const char *source, const char *step, StepCost cost) {
    Budget budget = schedule_budget(settings);
    const char *subject = text_format("%s (%s)", source, step);
    const char *held = text_size(cost.peak_bytes);
    const char *left = text_size(cost.left_bytes);
    uint64_t total = budget.machine.total_bytes;
    switch ((Death)cost.out_of_memory) {
    case DEATH_KILLED_OUTSIDE:
        message_error("%s was killed by SIGKILL from outside%s: it held %s, and %s was still "
                      "available",
                      subject, cost.restarts ? ", also when it ran again" : "", held, left);
        message_note("look for a watchdog, a limit on CPU time (`ulimit -t`), or a memory limit "
                     "that cannot be seen from here; `dmesg` shows the kernel's own kills");
        break;
    case DEATH_PROCESS_LIMIT:
        message_error("%s ran out of memory under a limit of %s for each process, although %s was "
                      "available",
                      subject, text_size(os_process_memory_limit()), left);
        message_note("a lower -j will not help: raise `ulimit -v` and `ulimit -d`, or on Windows "
                     "the job's limit");
        break;
    case DEATH_REFUSED:
        message_error("%s was refused memory: it held %s, and %s was still available", subject,
                      held, left);
        message_note("a lower -j will not help: it asked for more than that at once, or the system "
                     "limits what it promises (vm.overcommit_memory, or the page file's size)");
        break;
    case DEATH_CROWDED_OUT:
        message_error("%s ran out of memory because other programs held %s of %s (%s): it had "
                      "taken %s",
                      subject, text_size(held_by_others(total, cost.left_bytes, cost.peak_bytes)),
                      text_size(total), budget.machine.limit, held);
        message_note("close other programs, lower -j if they are this build's other compilers, or "
                     "add memory or swap");
        break;
    default:
        message_error("%s ran out of memory%s: it had taken %s and needed more; the budget is %s",
                      subject, cost.restarts ? " although it ran alone" : "", held,
                      budget_describe(&budget));
        message_note("a lower -j will not help: split the file, instantiate fewer kernels in it, "
                     "drop -G, raise any container's limit, or add memory or swap");
    }
}
