// Where to keep files whose paths are written into build trees.
#pragma once

#include "base/vec.h"

// Folders that outlive a cleared cache and a restart, best first. None is in another user's home.
Strings os_lasting_folders(void);
// Whether builds can use the path in the ways in which they use a toolkit's own. On Linux that is
// without quotes, in make, a shell, a CMake list and a comma-separated flag.
bool os_is_plain_path(const char *path);
