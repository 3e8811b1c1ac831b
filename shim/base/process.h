// Running a program for its answer.
#pragma once

#include <stdbool.h>

#include "base/text.h"
#include "os/child.h"

typedef struct {
    const char *failure; // why it did not start or finish, or NULL
    bool succeeded;      // it ended in time, with exit code 0
    Ending ending;
    Buffer output;
    Buffer errors;
} Answer;

// Runs argv with no input and both streams captured, and kills it after `timeout_ms` (-1: never).
// When the shim is told to stop meanwhile, it ends the child and then itself.
Answer process_ask(Strings argv, int timeout_ms);
