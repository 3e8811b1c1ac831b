// What a program that may be nvcc says about itself. It is asked once, and again when it changes.
#pragma once

#include "facts/toolkit.h"

// `nvcc` is the path to run, and `real` its real path. False when it would only lead to a shim.
bool facts_learn(const Settings *settings, const char *nvcc, const char *real, Toolkit *toolkit);
// Whether the nvcc at this real path has been asked before, so that the user has run it.
bool facts_are_known(const Settings *settings, const char *nvcc);

// The parsers of nvcc's answers.
Version facts_read_version(const char *version_output);
Strings facts_read_architectures(const char *help_output);
