// Finding the project's settings file, also from a build folder outside the project.
#pragma once

#include "os/env.h"
#include "settings/nearby.h"

// Looks in and above the folder, then the sources of the CMake or Meson tree around it, then the
// project that --exec has found, which is `exported`.
Nearby project_open(const char *folder, const char *exported);
// Finds the project that a build command works on, and passes it on to the command's compiles.
void project_export(Strings command, Variables *environment);
