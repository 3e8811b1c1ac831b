#include "base/env.h"

#include <string.h>
#include <uv.h>

#include "base/arena.h"
#include "base/text.h"
#include "os/system.h"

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

void env_set_paths(const char *name, Strings folders) {
    env_set(name, text_join(folders, os_platform == PLATFORM_WINDOWS ? ";" : ":"));
}

Strings env_names(const char *prefix) {
    uv_env_item_t *all = NULL;
    int count = 0;
    uv_os_environ(&all, &count);
    Strings names = {0};
    for (int i = 0; i < count; i++)
        if (text_starts_with(all[i].name, prefix))
            strings_push(&names, text_copy(all[i].name, strlen(all[i].name)));
    uv_os_free_environ(all, count);
    return names;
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
