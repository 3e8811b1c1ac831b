// The ccache that a CMake project runs in front of the shim, through RULE_LAUNCH_COMPILE.
#pragma once

#include "plan/plan.h"

// As the build files name it, or NULL. They are read once each time that CMake writes them.
const char *cmake_launcher_ccache(const Plan *plan);
