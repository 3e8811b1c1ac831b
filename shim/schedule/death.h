// Tells a step that ran out of memory from one that crashed or found an error.
#pragma once

#include <stdbool.h>

#include "os/child.h"

bool died_for_memory(const Child *child);
