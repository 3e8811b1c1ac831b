// The signals that the shim catches while it has children. One that came ignored stays ignored.
#pragma once

#include <signal.h>

// A state file that passes `ulimit -f` then fails to be written, and does not end the shim.
void signals_survive_file_limit(void);
// Starts catching, and blocks what it catches: they arrive only inside ppoll, so none is missed.
// Returns the mask to give ppoll.
const sigset_t *signals_catch(void);
// The signal that told the shim to stop, or 0.
int signals_cancellation(void);
// In a child, before exec: puts back what the shim itself was started with.
void signals_restore(void);
_Noreturn void signals_die_by(int number);
