// A sandbox whose nvcc is tests/tools/stand_in_nvcc.c, which logs its steps in the file `trace`.
//
// Its shell lines can use `until_true CONDITION`, which polls and fails after a minute;
// `started FILE`; and `listed TEXT`, which looks in --status.
#pragma once

#include "support/sandbox.h"

#define SHELL_HELPERS                                                                              \
    "until_true() { n=0; until eval \"$1\"; do n=$((n + 1)); "                                     \
    "[ $n -lt 3000 ] || { echo \"never true: $1\" >&2; exit 99; }; sleep 0.02; done; }; "          \
    "started() { grep -qs \"start $1\" trace; }; "                                                 \
    "listed() { \"$SHIM\" --status | grep -q \"$1\"; }; "

#define BUILD_ALL "ls *.cu | xargs -P0 -n1 \"$SHIM\" -c"

// All state goes in the folder `state`, the ledger included, so that a test can damage it.
void stand_in_nvcc_enter(void);

// The most steps that the trace shows running at once.
int most_at_once(void);
// Waits a while for every process that works in the sandbox to end, and fails the test otherwise.
void assert_no_process_is_left(void);
