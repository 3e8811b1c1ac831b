// What build systems and caches need of a call, beyond its flags.
#pragma once

#include "plan/plan.h"

// The last stage of planning. It writes nothing, so --explain shares it. Returns NULL, or an error.
const char *clients_plan(Plan *plan);

// Just before nvcc runs. Returns a cache's command when that is to take the whole call outside the
// scheduler, and otherwise nothing.
Strings clients_begin(const Plan *plan);
// After nvcc has succeeded.
void clients_finish(const Plan *plan);
