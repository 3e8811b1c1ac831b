#include "os/origin.h"

#include <stddef.h>

OuterBuild os_outer_build(void) {
    return (OuterBuild){0};
}

const char *os_variable_folder(const char *name) {
    (void)name;
    return NULL;
}
