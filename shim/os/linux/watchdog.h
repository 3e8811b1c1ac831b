// No handler runs after SIGKILL, so os_watchdog_start's clean-up is left to a second process, which
// waits for the shim's end of a pipe to close. A child that ends at once does not get one.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

bool watchdog_is_wanted(void);
// Names the one file that the clean-up needs.
void watchdog_keep_open(int file);
// A new child has started, which the watchdog must know of.
void watchdog_renew(pid_t child);
// Starts the watchdog if it is due or has been killed.
// Returns when to call again, by uv_hrtime, or UINT64_MAX.
uint64_t watchdog_attend(void);
void watchdog_dismiss(void);
