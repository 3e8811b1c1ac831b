#include "schedule/policy.h"

#include <math.h>
#include <stdlib.h>

#include "schedule/timeline.h"

// Seconds from a change in memory until a pause takes hold, on a busy machine.
static const double reaction = 0.1;
// A step queues as if it had arrived this many of its own durations earlier, so that long steps
// start first, and short ones are passed over only for a bounded time.
static const double head_start = 4;
// Seconds after which a step's own pace says more than its neighbours' did.
static const double under_way = 0.3;

typedef struct {
    Claims started; // the most work done first
    Claims queue;
    double capacity; // MB for all steps together
    double spare;    // what they do not hold yet
    double surge;    // MB that other programs may take before the steps can react
} Review;

static double rank(const Claim *claim) {
    const Seat *seat = claim->seat;
    return seat_has_started(seat) ? -seat->ran
                                  : seat->arrived - head_start * claim->forecast.curve.duration;
}

static int compare_claims(const void *left, const void *right) {
    const Claim *a = left;
    const Claim *b = right;
    if (seat_has_started(a->seat) != seat_has_started(b->seat))
        return seat_has_started(a->seat) ? -1 : 1;
    if (rank(a) != rank(b))
        return rank(a) < rank(b) ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static Course course_of(const Claim *claim, double capacity) {
    const Seat *seat = claim->seat;
    Curve curve = claim->forecast.curve;
    double slope = fmax(curve.peak / fmax(curve.ramp, 0.01), seat->growth);
    double duration = 1.03 * curve.duration;
    if (claim->forecast.basis != BASIS_HISTORY && seat->ran > under_way) {
        slope = seat->growth;
        bool still_climbing = seat->growth > 0.2 * seat->used / seat->ran;
        if (still_climbing) {
            double ramp = seat->ran + (curve.peak - seat->used) / seat->growth;
            duration = fmax(duration, 0.9 * ramp / USUAL_RAMP);
        }
    }
    // A step that is larger than the machine still gets its turn, with nothing beside its peak.
    double peak = seat->alone ? capacity : fmin(curve.peak, capacity);
    return (Course){
        .from = seat->alone ? capacity : seat->used,
        .slope = slope,
        .peak = fmax(peak, seat->used),
        .remaining = fmax(duration - seat->ran, 0.1 * seat->ran), // an overdue step may end soon
    };
}

// What admission sets aside. A step that cannot be measured can be neither followed nor paused, so
// it holds its whole peak for as long as it lasts.
static Course booking_of(const Claim *claim, double capacity) {
    Course course = course_of(claim, capacity);
    if (claim->seat->elsewhere)
        course = (Course){.from = course.peak, .peak = course.peak, .remaining = INFINITY};
    return course;
}

// Shares out the spare memory by seniority, and pauses the growing steps for which none is left.
// Returns the most senior of those, or NULL.
static const Claim *pause_juniors(const Review *review) {
    const Claim *blocked = NULL;
    double spare = review->spare - review->surge;
    VEC_EACH (claim, &review->started) {
        if (claim->verdict == VERDICT_EVICT)
            continue;
        spare -= claim->seat->growth * reaction;
        bool pause = seat_is_growing(claim->seat) && spare < 0;
        claim->verdict = pause ? VERDICT_PAUSE : VERDICT_RUN;
        if (pause && !blocked)
            blocked = claim;
    }
    return blocked;
}

// Until a step that is still running frees its memory.
static double time_to_relief(const Review *review) {
    double soonest = INFINITY;
    VEC_EACH (claim, &review->started)
        if (claim->verdict == VERDICT_RUN)
            soonest = fmin(soonest, course_of(claim, review->capacity).remaining);
    return soonest;
}

// The step with the least work to lose. The most senior step is never one.
static Claim *cheapest_victim(const Review *review) {
    Claim *victim = NULL;
    VEC_EACH (claim, &review->started)
        if (claim != review->started.items && claim->verdict != VERDICT_EVICT &&
            !claim->seat->once && claim->seat->used > 0)
            victim = claim;
    return victim;
}

static bool is_worth_evicting(const Review *review, const Claim *victim, const Claim *blocked) {
    return blocked && blocked != victim && time_to_relief(review) > 0.5 + 0.3 * victim->seat->ran;
}

// Keeps the started steps inside memory. A pause loses no work, so it comes first. A step is
// evicted when memory is about to run out all the same, or when a senior step would wait too long.
static void guard(Review *review, Memory memory) {
    for (;;) {
        const Claim *blocked = pause_juniors(review);
        Claim *victim = memory.settling ? NULL : cheapest_victim(review);
        bool urgent = review->spare - review->surge < -memory.reserve / 2;
        if (!victim || !(urgent || is_worth_evicting(review, victim, blocked)))
            break;
        victim->verdict = VERDICT_EVICT;
        review->spare += victim->seat->used;
    }
    // One step always runs.
    if (review->started.count && !memory.settling && time_to_relief(review) == INFINITY)
        review->started.items[0].verdict = VERDICT_RUN;
}

static bool has_free_core(Claims all, const Seat *seat) {
    uint32_t busy = 0;
    VEC_EACH (claim, &all)
        busy += claim->verdict == VERDICT_RUN && claim->seat->core_pool == seat->core_pool;
    return busy < seat->cores;
}

static bool same_cores(const Seat *a, const Seat *b) {
    return a->core_pool == b->core_pool && a->cores == b->cores;
}

// Starts each queued step whose whole course fits beside the others'. The first that does not fit
// reserves its place in the future, and later steps pass it only where that leaves room.
static void admit(const Review *review, Claims all) {
    Timeline timeline;
    timeline_clear(&timeline, review->capacity - review->surge);
    bool idle = !review->started.count;
    bool closed = false;
    VEC_EACH (claim, &review->started) {
        timeline_add(&timeline, booking_of(claim, timeline.capacity), 0);
        closed |= claim->verdict != VERDICT_RUN || claim->seat->alone;
    }
    bool reserved = false;
    const Seat *coreless = NULL;
    const Seat *with_core = NULL;
    VEC_EACH (claim, &review->queue) {
        const Seat *seat = claim->seat;
        // The count of busy cores changes only when a step is admitted.
        if (coreless && same_cores(coreless, seat))
            continue;
        if (!(with_core && same_cores(with_core, seat)) && !has_free_core(all, seat)) {
            coreless = seat;
            continue;
        }
        Course course = booking_of(claim, timeline.capacity);
        if (idle || (!closed && !seat->alone && timeline_fits(&timeline, course, 0))) {
            claim->verdict = VERDICT_RUN;
            timeline_add(&timeline, course, 0);
            idle = false;
            closed = seat->alone;
            with_core = NULL;
        } else {
            claim->verdict = VERDICT_AWAIT_MEMORY;
            if (!reserved)
                timeline_reserve(&timeline, course);
            reserved = true;
            with_core = seat;
        }
    }
}

double policy_decide(Claims claims, const Samples *samples, Memory memory) {
    if (!claims.count)
        return memory.available - memory.reserve;
    size_t started = 0;
    double used = 0;
    double growth = 0;
    double limit = INFINITY;
    VEC_EACH (claim, &claims) {
        const Seat *seat = claim->seat;
        claim->forecast = forecast_step(seat, samples);
        claim->verdict = VERDICT_AWAIT_CORE;
        started += seat_has_started(seat);
        used += seat->used;
        growth += seat->state == SEAT_RUNNING ? seat->growth : 0;
        limit = fmin(limit, seat->limit);
    }
    VEC_SORT(&claims, compare_claims);

    double real = used + memory.available - memory.reserve;
    double capacity = fmin(real, limit);
    // The fall that the steps' own growth cannot account for, with a margin for noise. One sudden
    // fall must not empty the machine, so what is set aside for it is bounded.
    double foreign = fmax(memory.falling - 1.3 * growth, 0);
    Review review = {
        .started = {claims.items, started, 0},
        .queue = {claims.items + started, claims.count - started, 0},
        .capacity = capacity,
        .spare = capacity - used,
        .surge = fmax(fmin(2 * reaction * foreign, 4 * memory.reserve) - (real - capacity), 0),
    };
    guard(&review, memory);
    admit(&review, claims);
    return capacity - used;
}

bool claim_must_act(const Claim *claim) {
    switch (claim->verdict) {
    case VERDICT_RUN:
        return claim->seat->state != SEAT_RUNNING;
    case VERDICT_PAUSE:
        return claim->seat->state != SEAT_PAUSED;
    default:
        return claim->verdict == VERDICT_EVICT;
    }
}
