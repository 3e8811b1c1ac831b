#include "support/load.h"

#include "base/arena.h"
#include "base/hash.h"
#include "base/text.h"

static const struct {
    const char *name;
    unsigned cores, gigabytes, light, heavy, passes;
    bool scattered; // or else the heavy files stand together in the middle
} shapes[] = {
    {"reference", 16, 8, 200, 16, 1, false}, {"scattered", 16, 8, 200, 16, 1, true},
    {"heavy", 16, 8, 0, 20, 1, false},       {"architectures", 16, 8, 40, 4, 4, true},
    {"huge", 256, 128, 4630, 370, 1, false},
};

static double between(uint64_t *state, double low, double high) {
    *state = hash_number(*state, 1);
    return low + (high - low) * (double)(*state >> 11) / (double)(1ULL << 53);
}

Load load_make(const char *name, uint64_t seed) {
    size_t s = 0;
    while (s < COUNT_OF(shapes) && !text_equal(shapes[s].name, name))
        s++;
    if (s == COUNT_OF(shapes))
        return (Load){0};
    Load load = {.cores = shapes[s].cores, .memory = shapes[s].gigabytes * 1024.0};
    unsigned heavy_left = shapes[s].heavy;
    for (unsigned left = shapes[s].light + shapes[s].heavy; left; left--) {
        bool heavy = shapes[s].scattered ? between(&seed, 0, left) < heavy_left
                                         : heavy_left && load.files.count >= shapes[s].light / 2;
        heavy_left -= heavy;
        SourceFile file = {.passes = shapes[s].passes};
        file.peak = heavy ? between(&seed, 1500, 2400) : between(&seed, 120, 400);
        file.seconds = heavy ? between(&seed, 5, 10) : between(&seed, 0.6, 1.4);
        VEC_PUSH(&load.files, file);
    }
    return load;
}

Bounds load_bounds(const Load *load) {
    Bounds bounds = {0};
    VEC_EACH (file, &load->files) {
        bounds.cores += file->passes * file->seconds / load->cores;
        bounds.reserved += file->passes * file->seconds * file->peak / load->memory;
    }
    bounds.true_use = 0.7 * bounds.reserved;
    return bounds;
}
