// Inside parse/: the step from words to arguments, which the first parse and each later one share.
#pragma once

#include "nvcc/command.h"

// Replaces the command's arguments and flaw. Returns NULL, or an error for a limit.
const char *parser_run(Command *command, Words words);
