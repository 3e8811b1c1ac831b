#include "os/ancestry.h"

// A process keeps its parent's number after that has been given to another, and MSBuild's workers
// outlive a build.
Ancestry os_ancestry(void) {
    return (Ancestry){0};
}

void os_set_process_name(const char *name) {
    (void)name;
}
