// Lets other files launch the kernels that a file offers, though its stubs are static.
#pragma once

#include "facts/kernel_scan.h"
#include "os/object.h"

// The instances of function templates that only this object can see. Each has as its `alias` the
// name by which another file would refer to it.
LocalFunctions aliases_find_candidates(const char *object);
// Those of them that `kernels` offers.
LocalFunctions aliases_choose(LocalFunctions candidates, Kernels kernels);
