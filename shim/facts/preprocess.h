// A source as the host compiler will see it.
#pragma once

#include "facts/kernel_scan.h"
#include "facts/toolkit.h"

// Runs `nvcc -E` with the compile's flags. Failing that, gives the source as it is, or nothing when
// that is a stream.
ScanInput preprocess_for_host(const Toolkit *toolkit, const Command *compile, Variables changes,
                              const char *source);
