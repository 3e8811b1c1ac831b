#include "os/file.h"
#include "os/system.h"

Ownership os_ownership(const char *path, const char *start) {
    (void)start;
    int file = file_open(path, UV_FS_O_RDONLY, 0);
    if (file < 0)
        return OWNERSHIP_STRANGER;
    bool is_trusted = os_is_trusted(file);
    file_close(file);
    return is_trusted ? OWNERSHIP_PROJECT : OWNERSHIP_OPEN_TO_ALL;
}
