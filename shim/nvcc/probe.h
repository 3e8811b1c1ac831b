// Tells a build system's tests of the compiler from its build.
#pragma once

#include "nvcc/command.h"

typedef enum {
    PROBE_NONE,
    PROBE_IDENTITY, // which compiler is this, and what are its defaults?
    PROBE_CHECK,    // does this flag or this code work?
} Probe;

Probe probe_recognise(const Command *command, const char *working_folder);
