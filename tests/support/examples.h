// Building the projects of examples/ as a user would, in a sandbox.
#pragma once

#include "support/sandbox.h"

// Enters the sandbox, with nvcc-shim on PATH and its log switched on.
void examples_enter(void);
// Copies an example to the folder "project".
void example_copy(const char *name);
// Puts a provided tool first on PATH.
void example_use_tool(const char *name);
// Gives the shim a provided toolkit, such as "12.8".
void example_use_toolkit(const char *version);
// Skips the test unless SHIM_TEST_ALL=1.
void example_is_slow(void);

// Fails unless the log has a call that gave the source to that version's provided nvcc.
void assert_shim_compiled(const char *source, const char *version);
// Runs a built example. It must find its results right, or find no GPU.
void assert_example_runs(const char *command);
