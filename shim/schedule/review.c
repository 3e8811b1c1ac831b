#include "schedule/review.h"

#include <math.h>

// A killed step's memory shows as available within this many seconds.
static const double settling_time = 0.08;
// Seconds for which an unchanged reading may be a stale one.
static const double longest_stale = 1;
// MB a second: about as fast as a few processes can touch new memory.
static const double fastest_fall = 20000;

// A fall means something only over a span of some length. A reading that has not changed may be
// stale, and then the next fall belongs to the whole time since the last change.
static void note_fall(Notes *notes, double available, double now) {
    double elapsed = now - notes->measured;
    if (elapsed >= 0 && elapsed < (available == notes->available ? longest_stale : 0.03))
        return;
    double rate = fmax(notes->available - available, 0) / elapsed;
    bool is_recent = elapsed > 0 && elapsed < longest_stale;
    notes->falling = is_recent ? fmax(rate, (notes->falling + rate) / 2) : 0;
    notes->available = available;
    notes->measured = now;
}

Memory review_memory(Notes *notes, Claims claims, double available, double reserve, double now) {
    double used = 0;
    VEC_EACH (claim, &claims)
        used += claim->seat->used;
    note_fall(notes, available, now);
    if (available != notes->reading || notes->measured == now) {
        notes->reading = available;
        notes->used_at_reading = used;
    }
    // A reading that has stood still does not show what the steps have taken since.
    double unseen = fmax(used - notes->used_at_reading, 0);
    bool settling =
        fabs(now - notes->evicted) < settling_time && available == notes->after_eviction;
    return (Memory){available - unseen, notes->falling, reserve, settling};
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
    Memory memory =
        review_memory(notes, claims, available, (double)budget->reserve / MEGABYTE, now);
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
