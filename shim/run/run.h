// Carrying out a plan.
#pragma once

#include "plan/plan.h"

// Runs nvcc, and ends this process as nvcc ended.
_Noreturn void run_plan(const Plan *plan);
