#include "schedule/death.h"

#include "schedule/schedule.h"

static const double least_margin = 8;     // MB: a few huge pages, which come all at once
static const double time_to_kill = 0.005; // seconds from one reading until a kill after the next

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

bool died_for_memory(const Child *child, MemorySigns signs) {
    return os_was_killed(child->ending) || reports(child, signs.kills) ||
           reports(child, signs.refusals);
}

uint64_t death_held_by_others(MemoryAtDeath memory) {
    return memory.total > memory.left + memory.held ? memory.total - memory.left - memory.held : 0;
}

Death death_cause(const Child *child, MemorySigns signs, MemoryAtDeath memory) {
    if (!died_for_memory(child, signs))
        return DEATH_NONE;
    // The other codes that os_was_killed takes are those with which Windows refuses memory.
    bool got_sigkill = child->ending.signal || child->ending.code == KILLED_EXIT_CODE ||
                       reports(child, signs.kills);
    bool refused = !got_sigkill || reports(child, signs.refusals);
    if (refused && memory.process_limit < memory.held + memory.left)
        return DEATH_PROCESS_LIMIT;
    // Programs such as earlyoom kill while a tenth is still free.
    if (memory.left > memory.total / 10 + budget_reserve(memory.total))
        return refused ? DEATH_REFUSED : DEATH_KILLED_OUTSIDE;
    return death_held_by_others(memory) > memory.total / 4 ? DEATH_CROWDED_OUT : DEATH_TOO_LARGE;
}

bool headroom_is_used_up(Headroom *headroom, const LedgerEntry *entry, double left) {
    if (left != headroom->left || !headroom->used)
        *headroom = (Headroom){left, entry->used};
    // A reading that has stood still does not show what the step has taken since.
    left -= fmax(entry->used - headroom->used, 0);
    return entry_is_growing(entry) && left < least_margin + entry->growth * time_to_kill;
}
