// Finding a file by walking up, past folders that other users may be able to write.
#pragma once

#include "base/vec.h"

typedef struct {
    const char *path;    // NULL when there is none
    int file;            // open for reading; the caller closes it
    Strings passed_over; // nearer ones that are not to be trusted
} Nearby;

// Opens a regular file that only the user or the administrator can have written or linked there.
// Returns a descriptor, UV_ENOENT when there is nothing of that name, or another error.
int nearby_open_trusted(const char *path);
// The nearest trusted file of this name, in `folder` or above it.
Nearby nearby_open(const char *folder, const char *name);
// The command that keeps other users from writing a file.
const char *nearby_remedy(const char *path);
