// Keeps a CMake build from linking one toolkit's objects with another's runtime.
#pragma once

#include "facts/toolkit.h"

typedef struct {
    const char *text; // NULL when the toolkits agree
    bool is_grave;    // the link would be wrong, so a compile of CMake's own is refused
} Mixture;

// Compares the toolkit with what its build tree was configured with.
Mixture mixed_find(const Toolkit *toolkit);
