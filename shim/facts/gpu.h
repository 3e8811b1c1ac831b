// The GPUs that a program started from here would see.
#pragma once

#include "facts/toolkit.h"
#include "os/machine.h"
#include "settings/settings.h"

// This machine's driver. Its stamp also covers the variables that choose or hide GPUs.
Driver gpu_driver(void);

typedef struct {
    Strings architectures; // each visible kind once: "86", "90"
    const char *problem;   // why there are none, in words
    bool absent;           // there is no driver or no visible GPU, rather than one in trouble
} VisibleGpus;

// Asks the driver now, through the toolkit's own query program. Takes a few tenths of a second.
VisibleGpus gpu_query(const Toolkit *toolkit);

// The visible GPUs' architectures, asked once for each driver and set of GPUs.
// Returns NULL, or why there are none: "no NVIDIA driver is installed".
const char *gpu_native_architectures(const Settings *settings, const Toolkit *toolkit,
                                     Strings *architectures);
