#include "schedule/review.h"

#include <math.h>

// A killed step's memory shows as available within this many seconds.
static const double settling_time = 0.08;
// MB a second: about as fast as a few processes can touch new memory.
static const double fastest_fall = 20000;

Memory review_memory(Notes *notes, double available, double reserve, double now) {
    // A fall means something only over a span of some length.
    double elapsed = now - notes->measured;
    if (elapsed < 0 || elapsed > 0.03) {
        double rate = fmax(notes->available - available, 0) / elapsed;
        notes->falling = elapsed > 0 && elapsed < 1 ? fmax(rate, (notes->falling + rate) / 2) : 0;
        notes->available = available;
        notes->measured = now;
    }
    bool settling =
        fabs(now - notes->evicted) < settling_time && available == notes->after_eviction;
    return (Memory){available, notes->falling, reserve, settling};
}

Claims review_seats(const Ledger *ledger, const Budget *budget, const Seat *own, Notes *notes) {
    // When memory has run out, a silent step is more likely thrashing than suspended.
    bool is_starved = notes->available * MEGABYTE < (double)budget->reserve / 2;
    Claims claims = ledger_read(ledger, is_starved ? 10 : 1);
    bool is_quiet = !claims.count && !(own && seat_has_started(own));
    if (own)
        VEC_PUSH(&claims,
                 (Claim){.seat = own, .number = (uint32_t)ledger->number, .verdict = VERDICT_RUN});
    // One step always runs, so a call on its own need not look at the machine to start or to leave.
    if (is_quiet)
        return claims;
    Samples samples;
    ledger_samples(ledger, &samples);

    double now = monotonic_seconds();
    double available = (double)os_available_memory(&budget->machine) / MEGABYTE;
    Memory memory = review_memory(notes, available, (double)budget->reserve / MEGABYTE, now);
    notes->spare = policy_decide(claims, &samples, memory);
    notes->reviewed = now;
    return claims;
}

int review_interval_ms(double spare) {
    return (int)fmin(fmax(1000 * spare / fastest_fall, 15), STARTED_BEAT_MS);
}

const char *claim_describe(const Claim *claim) {
    const char *need = text_megabytes(claim->forecast.curve.peak);
    if (claim->seat->state == SEAT_RUNNING)
        return text_format("runs, and may reach %s", need);
    if (claim->seat->state == SEAT_PAUSED)
        return text_format("is paused until memory is freed, and may reach %s", need);
    if (claim->verdict == VERDICT_RUN)
        return "is starting";
    if (claim->verdict == VERDICT_AWAIT_CORE)
        return "waits for a core";
    return claim->seat->alone ? "waits to run alone, after it was killed for memory"
                              : text_format("waits for memory, and needs about %s", need);
}
