// A Windows program records no library folders, so the shim never takes part in a link there.
#include "os/linking.h"

const bool os_has_runpath = false;

Strings os_parent_command(void) {
    return (Strings){0};
}

const char *os_inherited_file(const char *text) {
    (void)text;
    return NULL;
}
