// The memory that steps are expected to hold, from now on. Slots lengthen with their distance, as
// forecasts grow less sure. Pure.
#pragma once

#include <stdbool.h>

enum { TIMELINE_SLOTS = 128 };

typedef struct {
    double capacity;
    double start[TIMELINE_SLOTS + 1];
    double load[TIMELINE_SLOTS];
} Timeline;

// A step from now on: it holds `from`, grows by `slope` each second up to `peak`, and then ends.
typedef struct {
    double from;
    double slope;
    double peak;
    double remaining;
} Course;

void timeline_clear(Timeline *timeline, double capacity);
// Each takes the course as beginning with the given slot.
bool timeline_fits(const Timeline *timeline, Course course, int first);
void timeline_add(Timeline *timeline, Course course, int first);
// Adds the course at the earliest time that it fits.
void timeline_reserve(Timeline *timeline, Course course);
