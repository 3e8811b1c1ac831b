// Seeded builds for the simulation and the benchmark.
#pragma once

#include <stdint.h>

#include "base/vec.h"

// Each of a file's passes grows to `peak` MB over the first 60% of `seconds`.
typedef struct {
    double peak;
    double seconds;
    unsigned passes;
} SourceFile;

typedef struct {
    unsigned cores;
    double memory; // MB
    VEC(SourceFile) files;
} Load;

// reference, scattered, heavy, architectures or huge. Any other name gives no files.
Load load_make(const char *name, uint64_t seed);

// The seconds that no schedule can beat: by the cores, by the memory that steps really hold, and by
// memory if each step's peak were set aside for its whole time.
typedef struct {
    double cores;
    double true_use;
    double reserved;
} Bounds;

Bounds load_bounds(const Load *load);
