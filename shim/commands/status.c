// --status: what runs, what waits and why.
#include <stdio.h>

#include "commands/commands.h"
#include "os/message.h"
#include "schedule/review.h"

int status_command(Strings arguments) {
    if (arguments.count)
        message_fatal("--status takes no arguments, but got '%s'", arguments.items[0]);
    Settings settings;
    message_fatal_if(settings_load(FOR_INSPECTION, &settings));
    Budget budget = schedule_budget(&settings);
    Ledger ledger = ledger_look(ledger_roots(&settings), budget.machine.memory_pool);
    Notes notes = ledger_notes(&ledger);
    Claims claims = review_seats(&ledger, &budget, NULL, &notes);

    size_t started = 0;
    double used = 0;
    VEC_EACH (claim, &claims) {
        started += seat_has_started(claim->seat);
        used += claim->seat->used;
    }
    printf("budget     %u steps at once in %s\n", budget.jobs, budget_describe(&budget));
    printf("available  %s\n", text_size(os_available_memory(&budget.machine)));
    printf("steps      %zu running and holding %s, %zu waiting\n", started, text_megabytes(used),
           claims.count - started);
    if (claims.count)
        printf("\n%8s %8s  %-20s %s\n", "holds", "time", "step", "file");
    double now = monotonic_seconds();
    VEC_EACH (claim, &claims) {
        const Seat *seat = claim->seat;
        printf("%8s %6.1f s  %-20.*s %.*s %s\n", text_megabytes(seat->used),
               seat_has_started(seat) ? seat->ran : now - seat->arrived, (int)sizeof seat->step,
               seat->step, (int)sizeof seat->source, seat->source, claim_describe(claim));
    }
    return 0;
}
