// What the system tells about other processes. One that is gone or hidden gives 0, NULL or nothing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"

// A program that hands over to another one by exec is no longer among that one's ancestors.
// Windows can only start a child and wait.
extern const bool os_exec_replaces_process;

int os_own_process(void);
int os_process_parent(int pid);
// No other process has had this number. An exec keeps it.
uint64_t os_process_identity(int pid);
// The real path of the program that it runs.
const char *os_process_program(int pid);
Strings os_process_arguments(int pid);
// Each NAME=VALUE that it was started with, in order.
Strings os_process_environment(int pid);
