#include <sys/stat.h>
#include <unistd.h>

#include "os/file.h"
#include "os/path.h"
#include "os/system.h"

// In a sticky folder, such as /tmp, nobody can replace another user's files.
static bool lets_replace(const struct stat *folder, mode_t who) {
    return folder->st_mode & who && !(folder->st_mode & S_ISVTX);
}

static bool was_put_by_project(uid_t owner, const struct stat *folder, const struct stat *start) {
    if (owner == geteuid() || owner == 0 || owner == start->st_uid)
        return true;
    if (folder->st_mode & S_IWOTH)
        return false;
    return !(folder->st_mode & S_IWGRP) || owner == folder->st_uid ||
           (lets_replace(start, S_IWGRP) && start->st_gid == folder->st_gid);
}

static Ownership judge(const char *path, const struct stat *start) {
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
    Ownership ownership = judge(path, &status);
    return ownership == OWNERSHIP_PROJECT && file_link_target(path)
               ? judge(file_real_path(path), &status)
               : ownership;
}
