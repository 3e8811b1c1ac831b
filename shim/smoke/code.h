// Which GPUs can run "sm_80" (machine code) or "compute_80" (PTX), by CUDA's compatibility rules.
#pragma once

#include "base/vec.h"

// 80. It is 0 for anything that is not a code's name.
unsigned code_architecture(const char *code);
// PTX counts only when `with_ptx`, since the driver has to be able to compile it.
bool code_runs_on(const char *code, unsigned gpu, bool with_ptx);
bool codes_run_on(Strings codes, unsigned gpu, bool with_ptx);

// Adds the codes that a command line, a build file or a file's name mentions, each once.
void codes_find(const char *text, Strings *codes);
