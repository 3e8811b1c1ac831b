// Who owns a file and who may write it: the second half of os/system.h.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/os.h"

// Each call of the shim would otherwise ask more than ten times.
static uid_t own_user(void) {
    static uid_t user = (uid_t)-1;
    if (user == (uid_t)-1)
        user = geteuid();
    return user;
}

const char *os_user_folder_name(void) {
    return text_format("nvcc-shim-%u", own_user());
}

static bool only_owner_writes(const struct stat *status) {
    return !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static bool is_private(const struct stat *status) {
    return status->st_uid == own_user() && only_owner_writes(status);
}

bool os_is_private_folder(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && is_private(&status);
}

int os_open_private(const char *path, int flags) {
    // Without O_NONBLOCK, a FIFO in the file's place would hang the open.
    int file = file_open(path, flags | O_NOFOLLOW | O_NONBLOCK, 0600);
    struct stat status;
    if (file < 0 || (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && is_private(&status)))
        return file;
    file_close(file);
    return UV_EACCES;
}

bool os_make_private_file(const char *path) {
    int file = file_open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0);
    if (file < 0)
        return false;
    struct stat status;
    bool made = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1 &&
                status.st_uid == own_user() && fchmod(file, 0600) == 0;
    file_close(file);
    return made;
}

bool os_is_trusted(int file) {
    struct stat status;
    if (fstat(file, &status) != 0 || (status.st_uid != own_user() && status.st_uid != 0))
        return false;
    // Many systems give each user a group of their own, and a umask that lets that group write.
    bool own_group = own_user() != 0 && status.st_gid == own_user() && status.st_gid == getegid();
    return own_group ? !(status.st_mode & S_IWOTH) : only_owner_writes(&status);
}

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
    int folder = mkdir(path, 0700) == 0 && own_user() == 0 ? open_folder(path) : -1;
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
        if (status.st_uid != own_user())
            folder_remove(path);
        else if (S_ISDIR(status.st_mode))
            remove_what_others_own(path);
    }
}

// `chmod -R g+w` opens a folder to others, and so does Kubernetes on a volume with an fsGroup.
static bool make_private_again(const char *path) {
    int folder = open_folder(path);
    if (folder < 0)
        return false;
    struct stat status;
    bool taken = fstat(folder, &status) == 0 && status.st_uid == own_user() &&
                 fchmod(folder, 0700) == 0 && os_is_private_folder(path);
    close(folder);
    if (taken)
        remove_what_others_own(path);
    return taken;
}

bool os_make_private_folder(const char *path) {
    struct stat parent;
    if (!make_parent(path_parent(path), &parent))
        return false;
    mkdir(path, 0700);
    return os_is_private_folder(path) || make_private_again(path);
}

// In a sticky folder, such as /tmp, nobody can replace another user's files.
static bool lets_replace(const struct stat *folder, mode_t who) {
    return folder->st_mode & who && !(folder->st_mode & S_ISVTX);
}

static bool was_put_by_project(uid_t owner, const struct stat *folder, const struct stat *start) {
    if (owner == own_user() || owner == 0 || owner == start->st_uid)
        return true;
    if (folder->st_mode & S_IWOTH)
        return false;
    return !(folder->st_mode & S_IWGRP) || owner == folder->st_uid ||
           (lets_replace(start, S_IWGRP) && start->st_gid == folder->st_gid);
}

static Ownership ownership_of(const char *path, const struct stat *start) {
    struct stat file;
    struct stat folder;
    if (!path || lstat(path, &file) != 0 || stat(path_parent(path), &folder) != 0 ||
        !was_put_by_project(file.st_uid, &folder, start))
        return OWNERSHIP_STRANGER;
    // A folder that is mounted from Windows shows every file as open to all.
    bool all_is_open = lets_replace(&folder, S_IWOTH) && lets_replace(start, S_IWOTH);
    return S_ISREG(file.st_mode) && file.st_mode & S_IWOTH && !all_is_open ? OWNERSHIP_OPEN_TO_ALL
                                                                           : OWNERSHIP_PROJECT;
}

Ownership os_ownership(const char *path, const char *start) {
    struct stat status = {0};
    stat(start, &status);
    Ownership ownership = ownership_of(path, &status);
    return ownership == OWNERSHIP_PROJECT && file_link_target(path)
               ? ownership_of(file_real_path(path), &status)
               : ownership;
}
