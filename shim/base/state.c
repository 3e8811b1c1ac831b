#include "base/state.h"

#include "base/file.h"
#include "base/path.h"
#include "os/private_folder.h"
#include "os/system.h"

enum { LARGEST_READ = 1 << 20 };

static const char *user_folder(const char *root) {
    return path_join(root, os_user_folder_name());
}

const char *state_folder(const char *root) {
    if (!root)
        return NULL;
    const char *folder = user_folder(root);
    if (os_is_private_folder(folder))
        return folder;
    return os_make_private_folder(folder) && os_is_private_folder(folder) ? folder : NULL;
}

int state_open(const char *root, const char *name) {
    const char *folder = state_folder(root);
    return folder ? os_open_private(path_join(folder, name), UV_FS_O_RDWR | UV_FS_O_CREAT) : -1;
}

bool state_read(const char *root, const char *name, Buffer *content) {
    int file = root ? os_open_private(path_join(user_folder(root), name), UV_FS_O_RDONLY) : -1;
    if (file < 0)
        return false;
    int error = file_read_rest(file, LARGEST_READ, content);
    file_close(file);
    return !error;
}

bool state_write(const char *root, const char *name, const void *bytes, size_t size) {
    const char *folder = state_folder(root);
    return folder && file_replace(path_join(folder, name), bytes, size, 0600) == 0;
}
