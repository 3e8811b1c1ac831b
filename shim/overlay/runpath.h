// Keeps overlays out of the RUNPATH of the programs that a build links under --exec.
//
// The shim never chooses a linker. gcc runs a hook that it finds on COMPILER_PATH, which runs gcc's
// own collect2 with the real folders in its arguments. clang edits its arguments itself.
#pragma once

#include "base/vec.h"
#include "os/handoff.h"

#define RUNPATH_HOOK_SCRIPT                                                                        \
    "#!/bin/sh\nexec \"${0%/*}/../bin/nvcc\" --exec " RUNPATH_HOOK_COMMAND " \"$0\" \"$@\"\n"

// The names under an overlay that hold the script.
Strings runpath_hooks(void);
// Sets the compilers' variables, given the overlay that has the hooks and all that are in use.
void runpath_protect(const char *hooked_overlay, Strings overlays, Variables *environment);
// What a hook runs, from its own path and arguments. Returns NULL, or an error.
const char *runpath_link_command(Strings hook, Strings *command, Variables *environment);
