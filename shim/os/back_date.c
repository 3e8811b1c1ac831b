#include "os/back_date.h"

#include <uv.h>

#include "os/system.h"

// Ninja takes time 0 for a missing file, and on Windows counts from about the year 2001.
bool os_back_date(const char *path) {
    double long_ago = os_platform == PLATFORM_WINDOWS ? 1e9 : 1;
    uv_fs_t request;
    int error = uv_fs_utime(NULL, &request, path, long_ago, long_ago, NULL);
    uv_fs_req_cleanup(&request);
    return !error;
}
