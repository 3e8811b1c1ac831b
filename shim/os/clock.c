#include "os/clock.h"

#include <uv.h>

uint64_t clock_nanoseconds(void) {
    return uv_hrtime();
}

double clock_date(void) {
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    return (double)now.tv_sec + now.tv_usec / 1e6;
}

void clock_sleep(unsigned milliseconds) {
    uv_sleep(milliseconds);
}
