// Keeps a command within the length that the system allows, by moving arguments to options files.
#pragma once

#include "nvcc/command.h"
#include "state/store.h"

// Leaves the command alone when it fits after `program`, with room for the scheduling options.
// Otherwise edits it, and adds the files that must be written under `root`. The edits are not
// parsed, so the command still tells what it means. Returns NULL, or an error.
const char *spill_long_command(const char *program, Command *command, const char *root,
                               StoredFiles *files);
