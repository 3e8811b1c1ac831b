// Finds the outputs that were made under other settings, and makes them look old to the build tool.
// A file that something else has written since is never touched.
#pragma once

#include "rebuild/outputs.h"

// `next` is about to be made in this tree. Returns how many others are now out of date.
size_t stale_before_compile(const Settings *settings, const char *tree, Output next);
// The same for the trees that a build command is about to work in. Returns the outputs that are
// out of date too, but came from a cache in front and so cannot be told from rewritten ones.
Strings stale_before_build(const Settings *settings, Strings command);
