#include "schedule/timeline.h"

#include <math.h>

void timeline_clear(Timeline *timeline, double capacity) {
    *timeline = (Timeline){.capacity = capacity};
    // From a twentieth of a second to three hours.
    for (int slot = 1; slot <= TIMELINE_SLOTS; slot++)
        timeline->start[slot] = timeline->start[slot - 1] * 1.08 + 0.05;
}

static bool lasts_into(const Timeline *timeline, Course course, int first, int slot) {
    return slot < TIMELINE_SLOTS &&
           timeline->start[slot] - timeline->start[first] <= course.remaining;
}

static double held_in(const Timeline *timeline, Course course, int first, int slot) {
    double elapsed = timeline->start[slot + 1] - timeline->start[first];
    return fmin(course.peak, course.from + course.slope * elapsed);
}

bool timeline_fits(const Timeline *timeline, Course course, int first) {
    for (int slot = first; lasts_into(timeline, course, first, slot); slot++)
        if (timeline->load[slot] + held_in(timeline, course, first, slot) > timeline->capacity)
            return false;
    return true;
}

void timeline_add(Timeline *timeline, Course course, int first) {
    for (int slot = first; lasts_into(timeline, course, first, slot); slot++)
        timeline->load[slot] += held_in(timeline, course, first, slot);
}

void timeline_reserve(Timeline *timeline, Course course) {
    int first = 0;
    while (first < TIMELINE_SLOTS - 1 && !timeline_fits(timeline, course, first))
        first++;
    timeline_add(timeline, course, first);
}
