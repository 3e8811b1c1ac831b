// What a step is expected to need: by its own history, else by similar steps, else by a prior.
// Pure.
#pragma once

#include <stddef.h>

#include "schedule/seat.h"

// The share of its time in which a step grows, when nothing better is known.
#define USUAL_RAMP 0.6

typedef enum { BASIS_HISTORY, BASIS_SIMILAR, BASIS_PRIOR, BASIS_GROWTH } Basis;

typedef struct {
    Curve curve;
    Basis basis;
} Forecast;

// Never below what the step has already been seen to hold.
Forecast forecast_step(const Seat *seat, const Samples *samples);

void samples_add(Samples *samples, const Seat *seat, Curve curve);

// Whether two inputs are so close in size that their steps probably cost the same.
bool inputs_are_similar(double a, double b);

// Takes in a measurement made `elapsed` seconds of running after the last.
void seat_observe(Seat *seat, double used, double elapsed);
// Takes in `elapsed` seconds of pause, after which its last pace says less about it.
void seat_rest(Seat *seat, double elapsed);
// The curve with this peak and duration that holds the same memory over time as the step did.
Curve curve_fit(double peak, double duration, double megabyte_seconds);
