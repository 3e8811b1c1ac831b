#include <criterion/criterion.h>
#include <math.h>

#include "base/arena.h"
#include "schedule/brink.h"
#include "schedule/policy.h"
#include "support/simulation.h"

enum { RESERVE = 100 };

static Seat waiting(double peak, double seconds) {
    return (Seat){.state = SEAT_WAITING,
                  .tool = TOOL_CICC,
                  .cores = 8,
                  .limit = INFINITY,
                  .known = {peak, 0.6 * seconds, seconds}};
}

static Seat running(double peak, double seconds, double ran) {
    Seat seat = waiting(peak, seconds);
    seat.state = SEAT_RUNNING;
    seat.ran = seat.longest = ran;
    seat.used = seat.seen = peak * fmin(ran / seat.known.ramp, 1);
    seat.growth = ran < seat.known.ramp ? peak / seat.known.ramp : 0;
    return seat;
}

// A letter for each seat: Run, await a Core or Memory, Pause, Evict.
static const char *decide(Seat *seats, size_t count, Memory memory) {
    Claims claims = {0};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(&claims, (Claim){.seat = &seats[i], .number = i});
    policy_decide(claims, NEW(Samples), memory);
    char *letters = arena_alloc(count + 1);
    VEC_EACH (claim, &claims)
        letters[claim->number] = "RCMPE"[claim->verdict];
    return letters;
}

#define VERDICTS(spare, seats)                                                                     \
    decide(seats, COUNT_OF(seats), (Memory){.available = (spare) + RESERVE, .reserve = RESERVE})

Test(policy, one_step_always_runs) {
    Seat seats[] = {waiting(9000, 5), waiting(9000, 5)};
    cr_assert_str_eq(VERDICTS(-RESERVE, seats), "RM");
}

Test(policy, cores_are_counted_within_a_pool) {
    Seat seats[] = {running(10, 5, 1), waiting(10, 5), waiting(10, 5), waiting(10, 5)};
    for (size_t i = 0; i < COUNT_OF(seats); i++)
        seats[i].cores = 2;
    cr_assert_str_eq(VERDICTS(1000, seats), "RRCC");
    seats[3].core_pool = 1;
    cr_assert_str_eq(VERDICTS(1000, seats), "RRCR");
}

Test(policy, growth_still_to_come_is_set_aside) {
    Seat seats[] = {running(1000, 10, 0.6), waiting(1000, 10)};
    cr_assert_str_eq(VERDICTS(1500, seats), "RM");
    cr_assert_str_eq(VERDICTS(2000, seats), "RR");
}

Test(policy, a_step_starts_when_memory_will_be_freed_in_time) {
    Seat seats[] = {running(1000, 10, 9), waiting(1000, 10)};
    cr_assert_str_eq(VERDICTS(300, seats), "RR");
}

Test(policy, light_steps_pass_a_heavy_one_only_if_it_is_not_delayed) {
    Seat seats[] = {running(1000, 20, 12), waiting(1400, 2), waiting(300, 1), waiting(150, 60)};
    seats[2].arrived = 300;
    seats[3].arrived = 400;
    seats[3].known.ramp = 1;
    cr_assert_str_eq(VERDICTS(500, seats), "RMRM");
}

Test(policy, the_memory_setting_caps_a_larger_machine) {
    Seat seats[] = {waiting(600, 5), waiting(600, 5)};
    seats[0].limit = seats[1].limit = 1000;
    cr_assert_str_eq(VERDICTS(50000, seats), "RM");
}

Test(policy, a_junior_pauses_when_relief_is_near) {
    Seat seats[] = {running(1000, 2, 1.9), running(600, 10, 3), running(600, 10, 2)};
    cr_assert_str_eq(VERDICTS(15, seats), "RRP");
}

Test(policy, the_least_work_is_evicted_when_all_are_stuck) {
    Seat seats[] = {running(600, 10, 1), running(600, 10, 3), running(600, 10, 2)};
    cr_assert_str_eq(VERDICTS(0, seats), "ERR");
    seats[0].once = true;
    cr_assert_str_eq(VERDICTS(0, seats), "RRE");
}

Test(policy, a_stale_reading_evicts_nobody) {
    Seat seats[] = {running(600, 10, 3), running(600, 10, 2)};
    Memory memory = {.reserve = RESERVE, .settling = true};
    cr_assert_str_eq(decide(seats, COUNT_OF(seats), memory), "PP");
}

Test(policy, a_killed_step_runs_alone) {
    Seat seats[] = {waiting(10, 1), running(10, 5, 1), waiting(10, 30)};
    seats[0].alone = true;
    seats[2].arrived = 200;
    cr_assert_str_eq(VERDICTS(5000, seats), "MRM");
    seats[1] = waiting(10, 1);
    cr_assert_str_eq(VERDICTS(5000, seats), "RMM");
}

Test(policy, a_step_that_works_elsewhere_holds_its_peak_until_it_ends) {
    Seat seats[] = {running(400, 3, 60), waiting(400, 3)};
    seats[0].used = 1;
    seats[0].elsewhere = seats[1].elsewhere = true;
    cr_assert_str_eq(VERDICTS(500, seats), "RM");
    cr_assert_str_eq(VERDICTS(810, seats), "RR");
}

Test(policy, a_first_measurement_after_microseconds_pauses_nothing) {
    Seat seats[] = {running(10, 60, 50), running(100, 5, 0), waiting(100, 5)};
    seats[1].growth = 0;
    seat_observe(&seats[1], 1.65, 9e-6);
    cr_assert_str_eq(VERDICTS(1500, seats), "RRR");
}

Test(policy, a_pause_for_one_burst_does_not_last) {
    Seat seats[] = {running(10, 60, 50), running(100, 5, 1)};
    seats[1].growth = 5000;
    cr_assert_str_eq(VERDICTS(200, seats), "RP");
    seat_rest(&seats[1], 1);
    cr_assert_str_eq(VERDICTS(200, seats), "RR");
}

Test(brink, only_a_growing_step_with_almost_nothing_left_has_reached_it) {
    cr_assert(brink_is_reached(&(Brink){0}, &(Seat){.used = 900, .growth = 100}, 5));
    cr_assert_not(brink_is_reached(&(Brink){0}, &(Seat){.used = 900, .growth = 100}, 12));
    cr_assert_not(brink_is_reached(&(Brink){0}, &(Seat){.used = 900}, 1));
}

Test(brink, growth_counts_against_a_reading_that_stands_still) {
    Brink brink = {0};
    cr_assert_not(brink_is_reached(&brink, &(Seat){.used = 900, .growth = 100}, 30));
    cr_assert(brink_is_reached(&brink, &(Seat){.used = 925, .growth = 100}, 30));
}

Test(forecast, history_then_similar_steps_then_growth) {
    Samples *samples = NEW(Samples);
    Seat seat = waiting(500, 5);
    seat.input = 10;
    samples_add(samples, &seat, (Curve){200, 1, 2});
    samples_add(samples, &seat, (Curve){900, 3, 6});
    samples_add(samples, &(Seat){.tool = TOOL_CICC, .input = 30}, (Curve){5000, 3, 6});
    cr_assert_eq(forecast_step(&seat, samples).curve.peak, 500);
    seat.seen = 600;
    cr_assert_eq(forecast_step(&seat, samples).curve.peak, 900);
    seat.seen = 1000;
    cr_assert_eq(forecast_step(&seat, samples).curve.peak, 2000);
}

Test(forecast, the_prior_follows_the_size_of_the_input) {
    Seat small = {.tool = TOOL_CICC, .input = 1.2};
    Seat large = {.tool = TOOL_CICC, .input = 10.6};
    cr_assert_lt(forecast_step(&small, NEW(Samples)).curve.peak, 100);
    cr_assert_gt(forecast_step(&large, NEW(Samples)).curve.peak, 600);
}

Test(forecast, a_fitted_curve_holds_the_same_memory) {
    cr_assert_float_eq(curve_fit(100, 10, 700).ramp, 6, 1e-9);
}

Test(simulation, no_load_runs_out_of_memory_even_with_an_intruder) {
    Strings names = STRINGS("reference", "scattered", "heavy", "architectures");
    VEC_EACH (name, &names) {
        for (unsigned seed = 201; seed <= 204; seed++) {
            Load load = load_make(*name, seed);
            Conditions conditions = {18, seed % 2, seed > 202 ? load.memory / 2 : 0, 12, 0};
            cr_assert_lt(simulate(&load, conditions).peak, load.memory, "%s %u", *name, seed);
        }
    }
}

Test(simulation, stale_readings_cost_neither_a_kill_nor_much_time) {
    Load load = load_make("scattered", 201);
    Simulated fresh = simulate(&load, (Conditions){.slots = 18});
    Simulated stale = simulate(&load, (Conditions){.slots = 18, .lag = 5});
    cr_assert_lt(stale.peak, load.memory);
    cr_assert_lt(stale.seconds, 1.2 * fresh.seconds);
}

Test(simulation, a_large_machine_comes_near_the_bound) {
    Load load = load_make("huge", 201);
    Simulated build = simulate(&load, (Conditions){.slots = 512});
    cr_assert_lt(build.peak, load.memory);
    cr_assert_lt(build.seconds, 1.15 * load_bounds(&load).reserved);
}
