#include "os/ancestry.h"

// MSBuild's workers outlive a build, so a process's parents do not tell which build it is in.
uint64_t os_build_identity(void) {
    return 0;
}
