// Asks a compiler about itself.
#pragma once

#include "os/child.h"

// Tries again after a failure, which may come from a machine that is short of processes or memory.
Answer question_ask(Strings argv);
// It could not start, was killed or timed out, so its output tells nothing about the compiler.
bool question_was_interrupted(Answer answer);
// In words: "`/x/nvcc --version` failed (exit code 1)".
const char *question_failure(Strings argv, Answer answer);
