// A toolkit whose nvcc is the shim, and whose every other file is a link into the real one.
#pragma once

#include "toolkit/toolkit.h"

// Makes the overlay in an absolute folder, or brings it up to date. Builds may be using it
// meanwhile. With `front`, a folder of that name holds nvcc alone, for PATH.
// Returns NULL, or an error.
const char *overlay_make(const Toolkit *toolkit, const char *folder, const char *front);
// Whether the folder is missing, empty or an overlay.
bool overlay_may_take(const char *folder);
