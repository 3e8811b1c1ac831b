// Explains failures from their output.
#pragma once

#include "base/text.h"
#include "plan/plan.h"

// After a failed call: adds a few lines of cause and remedy, when the failure is a known one.
void diagnose_failure(const Plan *plan, Buffer errors);
