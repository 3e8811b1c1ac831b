#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/file.h"
#include "os/path.h"
#include "os/system.h"

static int open_folder(const char *path) {
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

// A folder that root makes in another user's is given to that user, who would be locked out of it.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the path
static bool make_parent(const char *path, struct stat *status) {
    if (stat(path, status) == 0)
        return true;
    const char *above = path_parent(path);
    if (text_equal(above, path) || !make_parent(above, status))
        return false;
    int folder = mkdir(path, 0700) == 0 && geteuid() == 0 ? open_folder(path) : -1;
    if (folder >= 0) {
        (void)!fchown(folder, status->st_uid, status->st_gid);
        close(folder);
    }
    return file_is_folder(path);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void remove_what_others_own(const char *folder) {
    Strings names = folder_list(folder);
    VEC_EACH (name, &names) {
        const char *path = path_join(folder, *name);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        if (status.st_uid != geteuid())
            folder_remove(path);
        else if (S_ISDIR(status.st_mode))
            remove_what_others_own(path);
    }
}

// `chmod -R g+w` opens a folder to others, and so does Kubernetes on a volume with an fsGroup.
static bool take_back(const char *path) {
    int folder = open_folder(path);
    if (folder < 0)
        return false;
    struct stat status;
    bool taken = fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
                 fchmod(folder, 0700) == 0 && os_is_private_folder(path);
    close(folder);
    if (taken)
        remove_what_others_own(path);
    return taken;
}

bool os_make_private_folder(const char *path) {
    struct stat parent;
    return make_parent(path_parent(path), &parent) &&
           (mkdir(path, 0700) == 0 || os_is_private_folder(path) || take_back(path));
}
