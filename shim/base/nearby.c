#include "base/nearby.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "os/system.h"

int nearby_open_trusted(const char *path) {
    uv_fs_t request;
    int error = uv_fs_lstat(NULL, &request, path, NULL);
    uv_stat_t name = request.statbuf;
    uv_fs_req_cleanup(&request);
    if (error)
        return UV_ENOENT;
    uv_stat_t target = name;
    if (!S_ISREG(name.st_mode) && !(file_status(path, &target) && S_ISREG(target.st_mode)))
        return UV_EINVAL;
    if (name.st_uid != target.st_uid && name.st_uid != 0)
        return UV_EACCES;
    int file = file_open(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK, 0);
    if (file < 0 || os_is_trusted(file))
        return file;
    file_close(file);
    return UV_EACCES;
}

Nearby nearby_open(const char *folder, const char *name) {
    Nearby found = {0};
    for (;; folder = path_parent(folder)) {
        const char *path = path_join(folder, name);
        found.file = nearby_open_trusted(path);
        if (found.file >= 0)
            found.path = path;
        else if (found.file != UV_ENOENT)
            strings_push(&found.passed_over, path);
        if (found.path || text_equal(path_parent(folder), folder))
            return found;
    }
}

const char *nearby_remedy(const char *path) {
    return os_platform == PLATFORM_WINDOWS
               ? text_format("icacls \"%s\" /inheritance:r /grant:r \"%%USERNAME%%\":F", path)
               : "chmod go-w";
}
