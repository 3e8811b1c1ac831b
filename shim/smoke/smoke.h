// The smoke kernel's place in a compile.
#pragma once

#include <stdbool.h>

#include "plan/plan.h"

// Just before nvcc runs. False, after a message, when the compile must not go ahead.
bool smoke_begin(const Plan *plan);
// After nvcc has ended, however it ended.
void smoke_finish(void);

// What the smoke run would do for this call, in one line. Compiles, runs and writes nothing.
const char *smoke_describe(const Plan *plan);
