// Listing the environment.
#pragma once

#include "base/vec.h"

// The names of the variables that start with the prefix.
Strings variables_named(const char *prefix);
