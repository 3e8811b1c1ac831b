// Finding the project's settings file, also from a build folder outside the project.
#pragma once

#include "base/nearby.h"

// Looks in and above the folder, then the sources of the CMake or Meson tree around it, then the
// project that --exec has found.
Nearby project_open(const char *folder);
// Finds the project that a build command works on, and passes it on to the command's compiles.
void project_export(Strings command);
