// Time.
#pragma once

#include "base/base.h"

enum { NANOSECONDS_PER_MS = 1000000 };

// It never goes back, and starts at no particular moment.
uint64_t clock_nanoseconds(void);
// Seconds since 1970.
double clock_date(void);
void clock_sleep(unsigned milliseconds);
