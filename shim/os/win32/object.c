// COFF objects are not understood, so none has local functions.
#include "os/object.h"

LocalFunctions os_object_local_functions(const char *path) {
    (void)path;
    return (LocalFunctions){0};
}

bool os_object_add_aliases(const char *path, LocalFunctions functions) {
    (void)path;
    return !functions.count;
}
