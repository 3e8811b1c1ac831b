#include "os/system.h"

// LOCALAPPDATA holds programs and their data as well as caches, so nobody clears it.
Strings os_lasting_folders(void) {
    return STRINGS(os_cache_folder());
}

// Toolkits are in "Program Files", so builds quote their paths.
bool os_is_plain_path(const char *path) {
    (void)path;
    return true;
}
