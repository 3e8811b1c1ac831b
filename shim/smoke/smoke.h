// The smoke check of a compile: it finds out early whether the build's kernels will launch here.
// Of all the compiles with one configuration, one does a smoke run and one gives the warning.
#pragma once

#include "plan/plan.h"

// Under `smoke = require`, waits for a result. False, after a message, when the compile must stop.
bool smoke_require(const Plan *plan);

typedef struct SmokeCheck SmokeCheck;

// Under `smoke = warn`, starts a run if one is due. NULL when nothing is left for smoke_finish.
SmokeCheck *smoke_begin(const Plan *plan);
// After nvcc has ended, however it ended.
void smoke_finish(SmokeCheck *check);

// What the check would do for this call, in one line. Compiles, runs and writes nothing.
const char *smoke_describe(const Plan *plan);
