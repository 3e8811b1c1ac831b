// --status: what runs, what waits and why.
#include "commands/commands.h"
#include "schedule/snapshot.h"

int status_command(Strings arguments) {
    if (arguments.count)
        message_fatal("--status takes no arguments, but got '%s'", arguments.items[0]);
    Settings settings;
    message_fatal_if(settings_load(FOR_INSPECTION, &settings));
    Budget budget = schedule_budget(&settings);
    Ledger ledger = ledger_find_read_only(ledger_roots(&settings), budget.machine.memory_pool);
    LedgerHeader header = ledger_header(&ledger);
    Candidates candidates = snapshot_take(&ledger, &budget, NULL, &header);

    size_t started = 0;
    double used = 0;
    VEC_EACH (candidate, &candidates) {
        started += entry_has_started(candidate->entry);
        used += candidate->entry->used;
    }
    printf("budget     %u steps at once in %s\n", budget.jobs, budget_describe(&budget));
    printf("available  %s\n", text_size(os_available_memory(&budget.machine)));
    printf("steps      %zu running and holding %s, %zu waiting\n", started, text_megabytes(used),
           candidates.count - started);
    if (candidates.count)
        printf("\n%8s %8s  %-20s %s\n", "holds", "time", "step", "file");
    double now = monotonic_seconds();
    VEC_EACH (candidate, &candidates) {
        const LedgerEntry *entry = candidate->entry;
        printf("%8s %6.1f s  %-20.*s %.*s %s\n", text_megabytes(entry->used),
               entry_has_started(entry) ? entry->ran : now - entry->arrived,
               (int)sizeof entry->step, entry->step, (int)sizeof entry->source, entry->source,
               candidate_describe(candidate));
    }
    return 0;
}
