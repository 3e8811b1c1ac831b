#include "base/env.h"

#include <uv.h>

#include "base/arena.h"
#include "base/text.h"

enum { LONGEST_PATH = 4096 };

const char *env_get(const char *name) {
    char none;
    size_t size = sizeof none;
    int error = uv_os_getenv(name, &none, &size);
    if (error != UV_ENOBUFS)
        return error ? NULL : "";
    char *value = arena_alloc(size);
    return uv_os_getenv(name, value, &size) ? NULL : value;
}

void env_set(const char *name, const char *value) {
    if (value)
        uv_os_setenv(name, value);
    else
        uv_os_unsetenv(name);
}

const char *env_working_folder(void) {
    char path[LONGEST_PATH];
    size_t size = sizeof path;
    return uv_cwd(path, &size) ? "." : text_copy(path, size);
}

const char *env_own_path(void) {
    char path[LONGEST_PATH];
    size_t size = sizeof path;
    return uv_exepath(path, &size) ? NULL : text_copy(path, size);
}
