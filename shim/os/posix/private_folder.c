#include "os/private_folder.h"

#include "base/file.h"

bool os_make_private_folder(const char *path) {
    return folder_make(path, 0700);
}
