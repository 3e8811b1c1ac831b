// Watches a step that runs alone near a limit at which the kernel kills. Kubernetes and systemd
// then end the whole container or shell, so the shim ends the step first, as late as it can. Pure.
#pragma once

#include <stdbool.h>

#include "schedule/seat.h"

// How often to look, once the reserve is in use.
enum { BRINK_INTERVAL_MS = 2 };

typedef struct {
    double headroom; // MB, at the last reading that differed from the one before
    double used;     // by the step at that time
} Brink;

// Takes in a reading of the MB that are left. True when the step is about to use them up.
bool brink_is_reached(Brink *brink, const Seat *seat, double headroom);
