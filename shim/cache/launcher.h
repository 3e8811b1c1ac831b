// A cache between the shim and nvcc.
//
// ccache gets the planned command, and on a miss calls the shim back to schedule the compile.
// sccache does its compiling in a server, out of the shim's reach, so the whole call waits for
// memory as one step, unless the shim expects a hit.
#pragma once

#include "plan/plan.h"

// Finds plan->cache, or clears it when it cannot serve this call. Returns NULL, or an error.
const char *launcher_plan(Plan *plan);
// See cache_begin.
Launch launcher_begin(const Plan *plan);
// After the cache has succeeded.
void launcher_finish(const Plan *plan);
