// Points every way in which a build finds nvcc at an overlay. docs/clients.md has the table.
#pragma once

#include "settings/settings.h"

// Sets the environment for the build that this command starts. Returns NULL, or why there is no
// nvcc. When there can be no overlay it warns, and leaves the environment as it is.
const char *redirect_build(const Settings *settings, Strings command, Variables *environment);
