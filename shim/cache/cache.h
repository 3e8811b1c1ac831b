// ccache and sccache, on either side of the shim. docs/caches.md describes the four arrangements.
#pragma once

#include "plan/plan.h"

// Adds the caches' part to a plan. Returns NULL, or an error.
const char *cache_plan(Plan *plan);
// Just before nvcc runs. Returns a launch when a cache is to take the whole call, outside the
// scheduler. Otherwise its argv is empty.
Launch cache_begin(const Plan *plan);
// After nvcc has succeeded.
void cache_finish(const Plan *plan);
