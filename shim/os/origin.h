// Where the build that runs this process was started.
#pragma once

#include <stdint.h>

// The outermost make or ninja that runs this process. Zeroed when there is none.
typedef struct {
    uint64_t identity; // differs from run to run
    const char *folder;
} OuterBuild;

OuterBuild os_outer_build(void);
// The working folder of the command that was first given this variable. NULL when unknown.
const char *os_variable_folder(const char *name);
