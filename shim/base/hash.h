// XXH3. Chain calls by passing one result as the next seed. Stored keys depend on these values.
#pragma once

#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_text(uint64_t seed, const char *text); // NULL differs from ""
uint64_t hash_number(uint64_t seed, uint64_t number);
