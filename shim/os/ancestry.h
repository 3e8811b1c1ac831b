// The processes above this one.
#pragma once

#include <stdint.h>

// Equal for everything that one run of make or ninja starts. 0 when that cannot be told.
uint64_t os_build_identity(void);
