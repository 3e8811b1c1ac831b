#include "os/system.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "os/env.h"
#include "os/file.h"
#include "os/linux/signals.h"
#include "os/path.h"

const Platform os_platform = PLATFORM_LINUX;
const Conventions os_conventions = {
    .program_ending = "",
    .list_separator = ":",
    .home_variable = "HOME",
    .temporary_variable = "TMPDIR",
    .library_variable = "LD_LIBRARY_PATH",
    .runtime_folders = "lib64 lib",
    .host_compiler = "gcc",
    .unfit_for_temporary = ",$\"`",
    .earliest_time = 1,
    .has_step_prefix = true,
    .has_runpath = true,
    .has_exec = true,
};

Strings os_start(int argc, char **argv) {
    // Were a standard stream closed, the first file opened would take its place.
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
    signals_survive_file_limit();
    return strings_after((Strings){(const char **)argv, (size_t)argc, (size_t)argc + 1}, 1);
}

static const char *xdg_folder(const char *variable, const char *under_home) {
    const char *folder = env_get(variable);
    if (folder && path_is_absolute(folder))
        return folder;
    const char *home = env_get("HOME");
    return home && path_is_absolute(home) ? path_join(home, under_home) : NULL;
}

const char *os_config_folder(void) {
    return xdg_folder("XDG_CONFIG_HOME", ".config");
}

// By the nearest folder that exists.
static bool belongs_to_another_user(const char *path) {
    struct stat status;
    for (; stat(path, &status) != 0; path = path_parent(path))
        if (text_equal(path, path_parent(path)))
            return false;
    return status.st_uid != geteuid();
}

const char *os_cache_folder(void) {
    const char *folder = xdg_folder("XDG_CACHE_HOME", ".cache");
    // `sudo -E` keeps the HOME of a user who could neither use nor remove what root put there.
    if (!folder || geteuid() != 0 || !belongs_to_another_user(folder))
        return folder;
    return file_is_folder("/var/tmp") ? "/var/tmp" : os_local_folder();
}

const char *os_local_folder(void) {
    // Not TMPDIR or XDG_RUNTIME_DIR, which differ between one user's builds.
    return "/tmp";
}

Strings os_spare_local_folders(void) {
    return STRINGS("/dev/shm", "/var/tmp");
}

const char *os_temporary_folder(void) {
    const char *folder = env_get("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

const char *os_user_folder_name(void) {
    return text_format("nvcc-shim-%u", geteuid());
}

static bool only_owner_writes(const struct stat *status) {
    return !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static bool is_private(const struct stat *status) {
    return status->st_uid == geteuid() && only_owner_writes(status);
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
                status.st_uid == geteuid() && fchmod(file, 0600) == 0;
    file_close(file);
    return made;
}

bool os_is_trusted(int file) {
    struct stat status;
    if (fstat(file, &status) != 0 || (status.st_uid != geteuid() && status.st_uid != 0))
        return false;
    // Many systems give each user a group of their own, and a umask that lets that group write.
    bool own_group = geteuid() != 0 && status.st_gid == geteuid() && status.st_gid == getegid();
    return own_group ? !(status.st_mode & S_IWOTH) : only_owner_writes(&status);
}

bool os_is_program(const char *path) {
    return file_is_regular(path) && access(path, X_OK) == 0;
}

bool os_is_terminal(int file) {
    return isatty(file);
}

bool os_is_open(int file) {
    return fcntl(file, F_GETFD) >= 0;
}

int os_open_terminal(void) {
    return file_open("/dev/tty", O_WRONLY, 0);
}

double os_clock_offset(void) {
    // The first line is "monotonic SECONDS NANOSECONDS".
    char offsets[128];
    offsets[file_read_start("/proc/self/timens_offsets", offsets, sizeof offsets - 1)] = '\0';
    char *rest;
    double seconds = (double)strtoll(offsets + strcspn(offsets, " "), &rest, 10);
    return seconds + (double)strtoll(rest, NULL, 10) / 1e9;
}
