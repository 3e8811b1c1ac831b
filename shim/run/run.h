// One call of the shim as a compiler, from its plan to its end.
#pragma once

#include "plan/plan.h"

// The whole plan: the rules' part, the caches' and that for rebuilds. `explained` is NULL for a
// real run. Returns NULL, or an error.
const char *run_make_plan(const Settings *settings, const Toolkit *toolkit, Invocation invocation,
                          const Assumptions *explained, Plan *plan);
// Runs nvcc, and ends this process as nvcc ended.
_Noreturn void run_plan(const Plan *plan);

// The memory that the plan's hungriest step is expected to need, and the budget, in one line.
const char *run_describe_memory(const Plan *plan);

// Runs one of nvcc's steps. See STEP_COMMAND.
int step_command(Strings arguments);
