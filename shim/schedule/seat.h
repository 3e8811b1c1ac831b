// What a step tells the other shims about itself. Memory is in MB and time in seconds.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"

#define MEGABYTE 1048576.0

typedef enum {
    TOOL_PREPROCESS,
    TOOL_FRONT_END, // cudafe++
    TOOL_CICC,
    TOOL_PTXAS,
    TOOL_HOST,
    TOOL_OTHER,
    TOOL_NVCC, // a whole call
    TOOL_COUNT,
} Tool;

// A step's memory rises evenly to `peak` over `ramp`, and stays there until `duration`.
typedef struct {
    double peak;
    double ramp;
    double duration;
} Curve;

// A step that finished.
typedef struct {
    Curve curve;
    double input;
    uint64_t tool;
} Sample;

// The steps that finished last, whatever file they were for.
enum { SAMPLES_KEPT = 256 };

typedef struct {
    uint64_t added;
    Sample ring[SAMPLES_KEPT];
} Samples;

typedef enum { SEAT_EMPTY, SEAT_WAITING, SEAT_RUNNING, SEAT_PAUSED } SeatState;

// Stored as it is in the ledger, so it has fixed-size fields and no padding.
typedef struct {
    uint32_t state; // SeatState
    uint32_t tool;  // Tool
    uint32_t cores; // how many steps of its core pool may run at once
    uint32_t core_pool;
    uint32_t alone;     // it was killed for memory, and nothing may run beside it
    uint16_t once;      // it is never evicted
    uint16_t elsewhere; // another process does its work, so measurements say nothing

    double limit;   // the `memory` setting, or infinity
    double arrived; // when its compile began, on the monotonic clock
    double input;   // the size of what it reads; 0 when unknown
    Curve known;    // from history; zero when there is none
    double used;    // now
    double seen;    // the most in any attempt
    double growth;  // MB a second, lately
    double ran;     // in this attempt, pauses left out
    double longest; // the longest of its attempts

    char source[64];
    char step[32];
} Seat;

static inline bool seat_has_started(const Seat *seat) {
    return seat->state == SEAT_RUNNING || seat->state == SEAT_PAUSED;
}

static inline bool seat_is_growing(const Seat *seat) {
    return seat->growth > 1;
}

// Ends an attempt. What it showed about the step stays.
static inline void seat_leave(Seat *seat, SeatState state) {
    seat->state = state;
    seat->used = seat->growth = seat->ran = 0;
}
