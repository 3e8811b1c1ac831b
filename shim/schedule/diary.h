// The steps that ran lately, for --report.
#pragma once

#include <stdint.h>

#include "base/vec.h"

// Stored as it is. Times are in seconds, and moments count from 1970.
typedef struct {
    uint64_t build; // as in Nesting
    uint64_t call;
    double ended;
    double waited; // before it started, and in attempts that were given up
    double ran;    // its last attempt, pauses included
    double peak;   // MB
    uint32_t restarts;
    uint32_t failed;
    char source[96];
    char step[32];
} DiaryEntry;

typedef VEC(DiaryEntry) DiaryEntries;

void diary_add(const char *state_dir, const DiaryEntry *entry);
// The steps of the build that ran last, newest first.
DiaryEntries diary_last_build(const char *state_dir);
