// Finding a file by walking up, past folders that other users may be able to write.
#pragma once

#include "base/vec.h"

typedef struct {
    const char *path;
    const char *reason; // with a remedy, where there is one
} Refusal;

typedef struct {
    const char *path;     // NULL when there is none
    int file;             // open for reading; the caller closes it
    VEC(Refusal) refused; // nearer ones that cannot be used
} Nearby;

// The nearest regular file of this name, in `start` or above it, that no stranger can have written.
Nearby nearby_open(const char *start, const char *name);
// The command that keeps other users from writing a file.
const char *nearby_remedy(const char *path);
