// From an argv to what CreateProcess takes.
#pragma once

#include <stdbool.h>

#include "base/vec.h"

typedef struct {
    const char *program;
    const char *line;
} Command;

// 0, or a libuv error code. A bare name is looked up on PATH, and never in the current folder.
int command_make(Strings argv, Command *command);
bool command_has_program_extension(const char *path);
