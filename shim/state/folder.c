#include "state/folder.h"

#include "os/os.h"

enum { LARGEST_READ = 1 << 20 };

static const char *user_folder(const char *root) {
    return path_join(root, os_user_folder_name());
}

const char *state_folder(const char *root) {
    if (!root)
        return NULL;
    const char *folder = user_folder(root);
    if (os_is_private_folder(folder) || os_make_private_folder(folder))
        return folder;
    debug_log("state: %s cannot be made, or is not this user's alone", folder);
    return NULL;
}

int state_open(const char *root, const char *name) {
    return state_open_with(root, name, 0);
}

int state_open_with(const char *root, const char *name, int flags) {
    const char *folder = state_folder(root);
    if (!folder)
        return -1;
    const char *path = path_join(folder, name);
    int file = os_open_private(path, OPEN_READ_WRITE | OPEN_CREATE | flags);
    if (file < 0 && os_make_private_file(path))
        file = os_open_private(path, OPEN_READ_WRITE | flags);
    if (file < 0)
        debug_log("state: cannot open %s: %s", path, error_text(file));
    return file;
}

int state_open_existing(const char *root, const char *name) {
    if (!root || !os_is_private_folder(user_folder(root)))
        return -1;
    return os_open_private(path_join(user_folder(root), name), OPEN_READ_WRITE);
}

Mark state_mark(const char *root, const char *name) {
    const char *folder = state_folder(root);
    if (!folder)
        return MARK_FAILED;
    const char *path = path_join(folder, name);
    int file = file_open(path, OPEN_WRITE | OPEN_CREATE | OPEN_EXCLUSIVE, 0600);
    if (file < 0)
        return file_is_regular(path) ? MARK_FOUND : MARK_FAILED;
    file_close(file);
    return MARK_MADE;
}

bool state_read(const char *root, const char *name, Buffer *content) {
    int file = root ? os_open_private(path_join(user_folder(root), name), OPEN_READ) : -1;
    if (file < 0)
        return false;
    int error = file_read_rest(file, LARGEST_READ, content);
    file_close(file);
    return !error;
}

bool state_write(const char *root, const char *name, const void *bytes, size_t size) {
    const char *folder = state_folder(root);
    int error = folder ? file_replace(path_join(folder, name), bytes, size, 0600) : 0;
    if (error)
        debug_log("state: cannot write %s in %s: %s", name, folder, error_text(error));
    return folder && !error;
}
