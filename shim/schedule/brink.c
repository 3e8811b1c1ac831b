#include "schedule/brink.h"

#include <math.h>

static const double least_margin = 8; // MB
static const double reaction = 0.005; // seconds from one look until a kill after the next

bool brink_is_reached(Brink *brink, const Seat *seat, double headroom) {
    if (headroom != brink->headroom || !brink->used)
        *brink = (Brink){headroom, seat->used};
    // A reading that has stood still does not show what the step has taken since.
    double left = headroom - fmax(seat->used - brink->used, 0);
    return seat_is_growing(seat) && left < least_margin + seat->growth * reaction;
}
