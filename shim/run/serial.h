// Makes a threaded run of nvcc read like a serial one. By itself, nvcc would print in the order
// that steps ended, repeat an error for each architecture, and exit with 255.
#pragma once

#include <stdbool.h>

#include "run/journal.h"

// Prints what a serial run would have printed, and gives `nvcc` that run's ending and errors.
// False, with nothing printed, when a step that it would have run has not, so that only a serial
// run can tell.
bool serial_print(Strings serial_argv, Child *nvcc, Journal journal);
// Prints only what nvcc itself said.
void serial_print_own(const Child *nvcc);
// Whether a signal made nvcc leave its steps unfinished.
bool serial_was_stopped(const Child *nvcc);
