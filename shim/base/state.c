#include "base/state.h"

#include <time.h>

#include "base/file.h"
#include "base/path.h"
#include "os/private_folder.h"
#include "os/system.h"

enum { LARGEST_READ = 1 << 20, SECONDS_PER_DAY = 86400 };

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
    if (!folder)
        return -1;
    const char *path = path_join(folder, name);
    int file = os_open_private(path, UV_FS_O_RDWR | UV_FS_O_CREAT);
    return file < 0 && os_make_private_file(path) ? os_open_private(path, UV_FS_O_RDWR) : file;
}

int state_open_existing(const char *root, const char *name) {
    if (!root || !os_is_private_folder(user_folder(root)))
        return -1;
    return os_open_private(path_join(user_folder(root), name), UV_FS_O_RDWR);
}

Mark state_mark(const char *root, const char *name) {
    const char *folder = state_folder(root);
    if (!folder)
        return MARK_FAILED;
    const char *path = path_join(folder, name);
    int file = file_open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, 0600);
    if (file < 0)
        return file_is_regular(path) ? MARK_FOUND : MARK_FAILED;
    file_close(file);
    return MARK_MADE;
}

void state_remove_old(const char *root, const char *prefix, unsigned days) {
    const char *folder = state_folder(root);
    Strings names = folder ? folder_list(folder) : (Strings){0};
    VEC_EACH (name, &names) {
        const char *path = path_join(folder, *name);
        uv_stat_t status;
        if (text_starts_with(*name, prefix) && file_status(path, &status) &&
            status.st_mtim.tv_sec < time(NULL) - (time_t)days * SECONDS_PER_DAY)
            file_remove(path);
    }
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
