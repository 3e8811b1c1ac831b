// Makes a threaded run of nvcc read like a serial one. By itself, nvcc would print in the order
// that steps ended, repeat an error for each architecture, and exit with 255.
#pragma once

#include <stdbool.h>

#include "run/journal.h"

// Sets `serial` to what a serial run would have printed, and how it would have ended. False when a
// step that it would have run has not run, so that only a serial run can tell.
bool serial_outcome(Strings serial_argv, const Child *nvcc, Journal journal, JournalEntry *serial);
