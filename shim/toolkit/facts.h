// What a program that may be nvcc says about itself. It is asked once, and again when it changes.
#pragma once

#include "toolkit/toolkit.h"

// A shim that finds this among its arguments prints the answer and ends. An argument, unlike a
// variable, survives every wrapper script, and nvcc ignores it beside --version.
#define FACTS_QUESTION "--is-this-nvcc-shim"
#define FACTS_ANSWER "this is nvcc-shim"

// `nvcc` is the path to run, and `real` its real path. False when it would only lead to a shim.
bool facts_learn(const Settings *settings, const char *nvcc, const char *real, Toolkit *toolkit);
// Whether the nvcc at this real path has been asked before, so that the user has run it.
bool facts_are_known(const Settings *settings, const char *nvcc);

// The parsers of nvcc's answers.
Version facts_read_version(const char *version_output);
Strings facts_read_architectures(const char *help_output);
