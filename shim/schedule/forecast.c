#include "schedule/forecast.h"

#include <math.h>

enum { NEIGHBOURS = 15 };

// A straight line through a two-line kernel and a Thrust sort, by the size of the step's input.
static const struct {
    double megabytes, megabytes_per_input;
    double seconds, seconds_per_input;
} priors[TOOL_COUNT] = {
    [TOOL_PREPROCESS] = {80, 0, 0.3, 0}, [TOOL_FRONT_END] = {120, 48, 0, 0.25},
    [TOOL_CICC] = {-10, 62, -0.3, 0.45}, [TOOL_PTXAS] = {10, 130, 0.02, 3.5},
    [TOOL_HOST] = {5, 32, -0.2, 0.4},    [TOOL_OTHER] = {100, 0, 0.5, 0},
    [TOOL_NVCC] = {400, 0, 3, 0},
};

static const double unknown_input = 4;   // MB: an input that is missing or too small to be telling
static const double growth_window = 0.1; // seconds
static const double shortest_window = 0.02;
static const double pause_half_life = 0.5;

static Curve prior(const Seat *seat) {
    bool telling = seat->input >= 0.5 || (seat->tool == TOOL_PTXAS && seat->input > 0);
    double input = telling ? seat->input : unknown_input;
    double peak = priors[seat->tool].megabytes + priors[seat->tool].megabytes_per_input * input;
    double duration = priors[seat->tool].seconds + priors[seat->tool].seconds_per_input * input;
    duration = fmax(duration, 0.1);
    return (Curve){fmax(peak, 20), USUAL_RAMP * duration, duration};
}

bool inputs_are_similar(double a, double b) {
    return fabs(a - b) <= 0.2 * fmax(a, b) + 0.05;
}

// The middle one of the latest similar steps that this one has not outgrown, or NULL.
static const Curve *typical(const Seat *seat, const Samples *samples) {
    const Curve *by_peak[NEIGHBOURS];
    size_t count = 0;
    for (uint64_t age = 1; age <= SAMPLES_KEPT && age <= samples->added && count < NEIGHBOURS;
         age++) {
        const Sample *sample = &samples->ring[(samples->added - age) % SAMPLES_KEPT];
        if (sample->tool != seat->tool || sample->curve.peak < seat->seen ||
            !inputs_are_similar(sample->input, seat->input))
            continue;
        size_t at = count++;
        for (; at && by_peak[at - 1]->peak > sample->curve.peak; at--)
            by_peak[at] = by_peak[at - 1];
        by_peak[at] = &sample->curve;
    }
    return count ? by_peak[count / 2] : NULL;
}

Forecast forecast_step(const Seat *seat, const Samples *samples) {
    Curve curve = seat->known;
    if (curve.peak > 0 && seat->seen <= 1.05 * curve.peak) {
        curve.peak = fmax(curve.peak, seat->seen);
        return (Forecast){curve, BASIS_HISTORY};
    }
    const Curve *similar = typical(seat, samples);
    if (similar)
        return (Forecast){*similar, BASIS_SIMILAR};
    curve = prior(seat);
    if (seat->seen <= curve.peak)
        return (Forecast){curve, BASIS_PRIOR};
    // Larger than anything known: it is probably somewhere in the middle of its growth.
    double ramp = fmax(2 * seat->longest, 0.1);
    return (Forecast){{2 * seat->seen, ramp, ramp / USUAL_RAMP}, BASIS_GROWTH};
}

void samples_add(Samples *samples, const Seat *seat, Curve curve) {
    samples->ring[samples->added++ % SAMPLES_KEPT] = (Sample){curve, seat->input, seat->tool};
}

void seat_observe(Seat *seat, double used, double elapsed) {
    if (elapsed > 0) {
        double rate = fmax(used - seat->used, 0) / elapsed;
        // What a program takes in its first microseconds is no pace that it could keep up.
        double window = fmin(fmax(seat->ran + elapsed, shortest_window), growth_window);
        double weight = fmin(elapsed / window, 1);
        seat->growth += (rate - seat->growth) * weight;
    }
    seat->used = used;
    seat->seen = fmax(seat->seen, used);
    seat->ran += elapsed;
    seat->longest = fmax(seat->longest, seat->ran);
}

void seat_rest(Seat *seat, double elapsed) {
    seat->growth *= exp2(-elapsed / pause_half_life);
}

Curve curve_fit(double peak, double duration, double megabyte_seconds) {
    double ramp = peak > 0 ? 2 * (duration - megabyte_seconds / peak) : 0;
    return (Curve){peak, fmin(fmax(ramp, 0), duration), duration};
}
