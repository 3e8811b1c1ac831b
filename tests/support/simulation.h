// A build with no processes: the real policy and forecasts decide, and time is only a number.
#pragma once

#include "support/load.h"

typedef struct {
    unsigned slots;    // the build tool's -j
    bool with_history; // each step's last run is known, give or take 5%
    double intruder;   // MB that another program takes at 4 GB/s, from `intruder_at` on
    double intruder_at;
    unsigned lag; // the reading of available memory stays stale for this many ticks on average
} Conditions;

typedef struct {
    double seconds;
    double peak; // MB; more than the machine has would have been a kill
    unsigned evictions;
    double longest_wait;
} Simulated;

Simulated simulate(const Load *load, Conditions conditions);
