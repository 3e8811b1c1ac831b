#include "base/hash.h"

#include "base/base.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

uint64_t hash_text(uint64_t seed, const char *text) {
    return text ? hash_bytes(seed, text, strlen(text) + 1) : hash_bytes(seed, "", 0);
}

uint64_t hash_number(uint64_t seed, uint64_t number) {
    return hash_bytes(seed, &number, sizeof number);
}
