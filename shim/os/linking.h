// What the shim needs to stand between gcc and its linker.
#pragma once

#include "base/vec.h"

// Whether programs record folders in which to find their libraries.
extern const bool os_has_runpath;

// The arguments of the process that started this one, after its real path. Empty when unknown.
Strings os_parent_command(void);
// The path of a file that holds the text, for the program that this process becomes and for its
// children. The file ends with them. NULL when there can be none.
const char *os_inherited_file(const char *text);
