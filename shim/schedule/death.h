// Tells a step that ran out of memory from one that crashed or found an error.
#pragma once

#include <stdbool.h>

#include "schedule/schedule.h"

bool died_for_memory(const Child *child);
// Tells the user why a step that had no memory left has failed the compile.
void death_explain(const Settings *settings, const char *source, const char *step, StepCost cost);
