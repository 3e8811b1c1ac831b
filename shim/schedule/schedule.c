// One step's life: it takes a seat, waits, runs, and may be paused or sent back to the queue.
#include "schedule/schedule.h"

#include <math.h>

#include "base/arena.h"
#include "os/clock.h"
#include "os/file.h"
#include "schedule/brink.h"
#include "schedule/death.h"
#include "schedule/diary.h"
#include "schedule/nesting.h"
#include "schedule/review.h"
#include "state/folder.h"
#include "state/record.h"

static const double long_wait = 5; // seconds
enum { FIRST_MEASUREMENT_MS = 10, POLL_WITHOUT_BELL_MS = 50 };

typedef struct {
    const Step *step;
    Budget budget;
    Ledger ledger;
    Seat seat;
    Wakeup *bell;
    bool listened;
    double megabyte_seconds; // in this attempt
    bool is_only_runner;     // at its last review, no other step could give up memory
    Brink brink;
} Sitting;

static const Claim *own_claim(Claims claims, const Seat *seat) {
    VEC_EACH (claim, &claims)
        if (claim->seat == seat)
            return claim;
    return NULL;
}

// Wakes the steps that have something to do. False when one of them turned out to be dead.
static bool ring_others(const Sitting *sitting, Claims claims, Notes *notes) {
    bool all_alive = true;
    notes->called = -1;
    VEC_EACH (claim, &claims) {
        if (claim->seat == &sitting->seat || !claim_must_act(claim))
            continue;
        all_alive &= ledger_ring(&sitting->ledger, claim->number);
        notes->called = claim->number;
    }
    return all_alive;
}

static bool is_only_runner(Claims claims, const Seat *seat) {
    VEC_EACH (claim, &claims)
        if (claim->seat != seat && seat_has_started(claim->seat) && !claim->seat->once)
            return false;
    return true;
}

// Once for all the steps of a build, or a high -j would fill the terminal.
static void explain_wait(const Sitting *sitting, const Claim *claim, Notes *notes, Buffer *line) {
    if (notes->explained || claim->verdict == VERDICT_RUN)
        return;
    notes->explained = true;
    buffer_format(line,
                  "nvcc-shim: note: %s (%s) %s; the budget is %u steps at once in %s; "
                  "`nvcc-shim --status` shows the queue\n",
                  sitting->step->source, sitting->step->name, claim_describe(claim),
                  sitting->budget.jobs, budget_describe(&sitting->budget));
}

// Reviews all seats under the lock, and publishes the state that this step is about to enter.
static Verdict decide(Sitting *sitting, bool explain) {
    Ledger *ledger = &sitting->ledger;
    Seat *seat = &sitting->seat;
    ArenaMark before = arena_mark();
    ledger_lock(ledger);
    if (ledger->number < 0)
        ledger_publish(ledger, seat);
    Notes notes = ledger_notes(ledger);
    Claims claims = review_seats(ledger, &sitting->budget, seat->state ? seat : NULL, &notes);
    for (size_t tries = claims.count; tries && !ring_others(sitting, claims, &notes); tries--)
        claims = review_seats(ledger, &sitting->budget, seat->state ? seat : NULL, &notes);

    const Claim *claim = own_claim(claims, seat);
    Verdict verdict = claim ? claim->verdict : VERDICT_AWAIT_CORE;
    sitting->is_only_runner = is_only_runner(claims, seat);
    Buffer explanation = {0};
    if (claim && explain)
        explain_wait(sitting, claim, &notes, &explanation);
    if (!claims.count)
        notes.explained = false;
    if (verdict == VERDICT_RUN || verdict == VERDICT_PAUSE)
        seat->state = verdict == VERDICT_RUN ? SEAT_RUNNING : SEAT_PAUSED;
    ledger_publish(ledger, seat);
    ledger_write_notes(ledger, &notes);
    ledger_unlock(ledger);

    file_write_at(sitting->step->terminal, explanation.items, explanation.count, -1);
    arena_release(before);
    return verdict;
}

// A step that starts at once and ends quickly never needs its bell.
static void listen_once(Sitting *sitting) {
    if (!sitting->listened)
        sitting->bell = ledger_listen(&sitting->ledger);
    sitting->listened = true;
}

static bool review_is_due(const Sitting *sitting, Notes notes, int interval_ms) {
    return notes.called == sitting->ledger.number ||
           fabs(monotonic_seconds() - notes.reviewed) * 1000 >= interval_ms;
}

// False when the shim was told to stop.
static bool await_turn(Sitting *sitting) {
    double began = monotonic_seconds();
    bool may_explain = sitting->step->terminal >= 0;
    bool explain = false;
    while (decide(sitting, explain) != VERDICT_RUN) {
        // A ring that comes before the bell exists is lost, so look once more.
        if (!sitting->listened) {
            listen_once(sitting);
            continue;
        }
        // Running steps review for the queue. It looks for itself only when none of them does.
        WaitResult event;
        do {
            event = os_wait(NULL, sitting->bell,
                            sitting->bell ? WAITING_BEAT_MS : POLL_WITHOUT_BELL_MS);
            ledger_publish(&sitting->ledger, &sitting->seat);
            explain = may_explain && monotonic_seconds() - began > long_wait;
        } while (event == WAIT_TIMED_OUT && sitting->bell && !explain &&
                 !review_is_due(sitting, ledger_notes(&sitting->ledger), 2 * STARTED_BEAT_MS));
        if (event == WAIT_CANCELLED)
            return false;
        may_explain &= !explain;
    }
    return true;
}

static void measure(Sitting *sitting, Child *child, double elapsed) {
    Seat *seat = &sitting->seat;
    // A longer gap means that the build was suspended.
    double ran = seat->state == SEAT_RUNNING ? fmin(elapsed, 1) : 0;
    double used = child ? (double)os_measure(child) / MEGABYTE : seat->used;
    sitting->megabyte_seconds += (seat->used + used) / 2 * ran;
    seat_observe(seat, used, ran);
    if (seat->state == SEAT_PAUSED)
        seat_rest(seat, elapsed);
}

typedef enum { LIMIT_FAR, LIMIT_NEAR, LIMIT_REACHED } Nearness;

static Nearness nearness_to_kill(Sitting *sitting) {
    const Machine *machine = &sitting->budget.machine;
    uint64_t left = os_memory_before_kill(machine);
    if (left > sitting->budget.reserve)
        return LIMIT_FAR;
    // A group's usage and its cache are read one after the other, so one reading can be wrong.
    bool reached = brink_is_reached(&sitting->brink, &sitting->seat, (double)left / MEGABYTE) &&
                   brink_is_reached(&sitting->brink, &sitting->seat,
                                    (double)os_memory_before_kill(machine) / MEGABYTE);
    return reached ? LIMIT_REACHED : LIMIT_NEAR;
}

typedef enum { ATTEMPT_ENDED, ATTEMPT_AT_LIMIT, ATTEMPT_EVICTED, ATTEMPT_CANCELLED } Attempt;

static Attempt supervise(Sitting *sitting, Child *child) {
    Seat *seat = &sitting->seat;
    sitting->megabyte_seconds = 0;
    sitting->brink = (Brink){0};
    double measured = monotonic_seconds();
    for (int interval_ms = FIRST_MEASUREMENT_MS;;) {
        WaitResult event = os_wait(child, sitting->bell, interval_ms);
        if (event == WAIT_CANCELLED)
            return ATTEMPT_CANCELLED;
        double now = monotonic_seconds();
        measure(sitting, event == WAIT_ENDED ? NULL : child, now - measured);
        measured = now;
        if (event == WAIT_ENDED)
            return ATTEMPT_ENDED;
        listen_once(sitting);

        Notes notes = ledger_notes(&sitting->ledger);
        int review_ms = review_interval_ms(notes.spare);
        interval_ms = 2 * interval_ms < review_ms ? 2 * interval_ms : review_ms;
        bool was_paused = seat->state == SEAT_PAUSED;
        if (event != WAIT_WOKEN && !was_paused && !review_is_due(sitting, notes, review_ms))
            ledger_publish(&sitting->ledger, seat);
        else if (decide(sitting, false) == VERDICT_EVICT)
            return ATTEMPT_EVICTED;
        // Paused again each time, because resuming a suspended build continues all its processes.
        if (was_paused || seat->state == SEAT_PAUSED)
            os_pause(child, seat->state == SEAT_PAUSED);

        if (notes.spare > 0 || seat->state != SEAT_RUNNING || seat->elsewhere ||
            !sitting->is_only_runner)
            continue;
        Nearness nearness = nearness_to_kill(sitting);
        if (nearness == LIMIT_REACHED)
            return ATTEMPT_AT_LIMIT;
        if (nearness == LIMIT_NEAR)
            interval_ms = BRINK_INTERVAL_MS;
    }
}

// The seat stays listed until its memory has gone, or another step would be evicted for it too.
static void requeue(Sitting *sitting) {
    ledger_lock(&sitting->ledger);
    seat_leave(&sitting->seat, SEAT_WAITING);
    ledger_publish(&sitting->ledger, &sitting->seat);
    Notes notes = ledger_notes(&sitting->ledger);
    notes.evicted = monotonic_seconds();
    notes.after_eviction = (double)os_available_memory(&sitting->budget.machine) / MEGABYTE;
    ledger_write_notes(&sitting->ledger, &notes);
    ledger_unlock(&sitting->ledger);
}

static void record_death(const Sitting *sitting, const Child *child, StepCost *cost) {
    // The step's memory is free again by now. Other programs may have let go of theirs too, so the
    // last review's reading counts as well.
    const Machine *machine = &sitting->budget.machine;
    double left = (double)os_available_memory(machine) - (double)child->peak_bytes;
    Notes notes = ledger_notes(&sitting->ledger);
    if (fabs(monotonic_seconds() - notes.reviewed) < 1)
        left = fmin(left, notes.reading * MEGABYTE);
    cost->left_bytes = (uint64_t)fmax(left, 0);
    DeathScene scene = {machine->total_bytes, cost->left_bytes, child->peak_bytes,
                        os_process_memory_limit()};
    cost->out_of_memory = death_cause(child, scene);
}

static void run_attempts(Sitting *sitting, StepResult *result) {
    const Step *step = sitting->step;
    Seat *seat = &sitting->seat;
    Child *child = &result->child;
    for (;; result->cost.restarts++) {
        result->cancelled = !await_turn(sitting);
        double started = monotonic_seconds();
        if (result->cancelled || (result->error = os_spawn(&step->launch, child)))
            return;
        Attempt attempt = supervise(sitting, child);
        if (attempt != ATTEMPT_ENDED)
            os_kill(child);
        if (attempt == ATTEMPT_AT_LIMIT && !ending_is_success(child->ending))
            child->ending = (Ending){.code = KILLED_EXIT_CODE};
        if (attempt == ATTEMPT_AT_LIMIT)
            attempt = ATTEMPT_ENDED;
        seat->seen = fmax(seat->seen, (double)child->peak_bytes / MEGABYTE);
        result->cost.ran = monotonic_seconds() - started;
        result->cancelled = attempt == ATTEMPT_CANCELLED;
        if (attempt == ATTEMPT_ENDED && !died_for_memory(child))
            return;
        if (step->abandoned)
            step->abandoned(child->pid);
        if (attempt == ATTEMPT_ENDED && (seat->alone || step->once))
            record_death(sitting, child, &result->cost);
        if (result->cancelled || result->cost.out_of_memory)
            return;
        seat->alone |= attempt == ATTEMPT_ENDED;
        requeue(sitting);
    }
}

static void share_sample(Sitting *sitting, Curve curve) {
    Samples samples;
    ledger_lock(&sitting->ledger);
    ledger_samples(&sitting->ledger, &samples);
    samples_add(&samples, &sitting->seat, curve);
    ledger_write_samples(&sitting->ledger, &samples);
    ledger_unlock(&sitting->ledger);
}

static void write_diary(const Settings *settings, const Step *step, const StepResult *result) {
    DiaryEntry entry = {
        .build = nesting_find().build,
        .call = step->call,
        .ended = clock_date(),
        .waited = result->cost.waited,
        .ran = result->cost.ran,
        .peak = (double)result->cost.peak_bytes / MEGABYTE,
        .restarts = result->cost.restarts,
        .failed = !ending_is_success(result->child.ending),
    };
    record_set_text(entry.source, sizeof entry.source, step->source);
    record_set_text(entry.step, sizeof entry.step, step->name);
    diary_add(settings->state_dir, &entry);
}

static Seat seat_for(const Step *step, const Budget *budget) {
    Seat seat = {
        .state = SEAT_WAITING,
        .tool = step->tool,
        .cores = budget->jobs,
        .core_pool = budget->machine.core_pool,
        .once = step->once || step->elsewhere,
        .elsewhere = step->elsewhere,
        .limit = budget->is_set ? (double)budget->memory / MEGABYTE : INFINITY,
        .arrived = monotonic_seconds_at(step->call),
        .input = (double)step->input_bytes / MEGABYTE,
    };
    record_set_text(seat.source, sizeof seat.source, step->source);
    record_set_text(seat.step, sizeof seat.step, step->name);
    return seat;
}

// A shim inside a step takes no seat, or it would wait for the step that waits for it. Its memory
// counts as that step's.
static bool is_inside_a_step(const Settings *settings, const Budget *budget) {
    Nesting nesting = nesting_find();
    if (nesting.under_step || !nesting.under_server)
        return nesting.under_step;
    Ledger ledger = ledger_look(ledger_roots(settings), budget->machine.memory_pool);
    Claims claims = ledger_read(&ledger, INFINITY);
    ledger_close(&ledger);
    VEC_EACH (claim, &claims)
        if (claim->seat->elsewhere && seat_has_started(claim->seat))
            return true;
    return false;
}

static const char *ledger_root(const Settings *settings, const Budget *budget) {
    Ledger ledger = ledger_find(ledger_roots(settings), budget->machine.memory_pool);
    const char *root = ledger.file >= 0 ? ledger.root : NULL;
    ledger_close(&ledger);
    return root;
}

const char *schedule_ledger_folder(const Settings *settings) {
    Budget budget = schedule_budget(settings);
    return state_folder(ledger_root(settings, &budget));
}

bool schedule_can_spread(const Settings *settings) {
    Budget budget = schedule_budget(settings);
    return budget.jobs > 1 && !is_inside_a_step(settings, &budget) &&
           ledger_root(settings, &budget);
}

void schedule_run(const Settings *settings, const Step *step, StepResult *result) {
    double began = monotonic_seconds();
    Sitting sitting = {.step = step, .budget = schedule_budget(settings)};
    Seat *seat = &sitting.seat;
    *seat = seat_for(step, &sitting.budget);
    HistoryKey key = history_key(step->source, step->flags_hash, step->name);
    seat->known = history_find(settings->state_dir, key, seat->input);
    bool inside = is_inside_a_step(settings, &sitting.budget);
    Strings roots = inside ? (Strings){0} : ledger_roots(settings);
    sitting.ledger = ledger_find(roots, sitting.budget.machine.memory_pool);
    if (!inside && sitting.ledger.file < 0)
        ledger_warn_of_none(roots, nesting_find().build);

    *result = (StepResult){0};
    Step marked = *step;
    sitting.step = &marked;
    nesting_hold_core(true, &marked.launch.environment);
    run_attempts(&sitting, result);
    nesting_hold_core(inside, &marked.launch.environment);
    result->cost.waited = monotonic_seconds() - began - result->cost.ran;
    result->cost.peak_bytes = (uint64_t)(seat->seen * MEGABYTE);

    // A step that ended before its first measurement is not worth a record.
    bool measured = sitting.megabyte_seconds > 0 && !result->cancelled;
    bool learn = measured && !step->elsewhere && ending_is_success(result->child.ending);
    Curve curve = curve_fit(seat->seen, seat->ran, sitting.megabyte_seconds);
    if (learn)
        share_sample(&sitting, curve);
    seat_leave(seat, SEAT_EMPTY);
    if (learn && step->hands_over)
        ledger_publish(&sitting.ledger, seat);
    else
        decide(&sitting, false);
    os_wakeup_close(sitting.bell);
    ledger_close(&sitting.ledger);

    if (learn)
        history_learn(settings->state_dir, key, seat->input, curve);
    if (measured)
        write_diary(settings, step, result);
}
