// The `log` setting: one line of JSON for each call.
#pragma once

#include "plan/plan.h"
#include "run/journal.h"

void log_call(const Plan *plan, Journal steps, Ending ending, double seconds);
