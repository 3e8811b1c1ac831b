// Lets other files launch the kernels that a file offers, though its stubs are static.
#pragma once

#include "os/object.h"
#include "rules/stub_scan.h"

// The instances of function templates that only this object can see. Each has as its `alias` the
// name by which another file would refer to it.
LocalFunctions stub_aliases_candidates(const char *object);
// Those of them that `kernels` offers.
LocalFunctions stub_aliases_choose(LocalFunctions candidates, Kernels kernels);
