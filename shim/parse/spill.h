// Keeps a command within the length that the system allows, by moving arguments to options files.
#pragma once

#include "parse/words.h"

// Leaves argv alone when it fits with room for the scheduling options.
// The files go in a private temporary folder, unless `only_names` them. Returns NULL, or an error.
const char *spill_long_command(Strings *argv, Dialect dialect, bool only_names);
