#include "os/path.h"

#include "base/windows_path.h"
#include "os/os.h"

static bool is_separator(char c) {
    return c == '/' || (c == '\\' && os_platform == PLATFORM_WINDOWS);
}

// "/", or on Windows also "C:\" and "\\server\share\".
static size_t root_length(const char *path) {
    size_t length = 0;
    if (os_platform == PLATFORM_WINDOWS && isalpha((unsigned char)path[0]) && path[1] == ':') {
        length = 2;
    } else if (os_platform == PLATFORM_WINDOWS && is_separator(path[0]) && is_separator(path[1])) {
        length = 2 + strcspn(path + 2, "\\/");
        if (path[length])
            length += 1 + strcspn(path + length + 1, "\\/");
    }
    return length + is_separator(path[length]);
}

const char *path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

const char *path_stem(const char *path) {
    const char *name = path_name(path);
    return text_copy(name, strlen(name) - strlen(path_extension(name)));
}

const char *path_parent(const char *path) {
    size_t root = root_length(path);
    size_t length = strlen(path);
    while (length > root && is_separator(path[length - 1]))
        length--;
    while (length > root && !is_separator(path[length - 1]))
        length--;
    while (length > root && is_separator(path[length - 1]))
        length--;
    return length ? text_copy(path, length) : ".";
}

const char *path_join(const char *folder, const char *name) {
    if (!*folder || path_is_absolute(name))
        return name;
    Buffer path = {0};
    buffer_add_text(&path, folder);
    if (!is_separator(path.items[path.count - 1]))
        buffer_add_text(&path, os_platform == PLATFORM_WINDOWS ? "\\" : "/");
    buffer_add_text(&path, name);
    return path.items;
}

const char *path_from_user(const char *typed) {
    return os_platform == PLATFORM_WINDOWS ? windows_path_tidy(typed) : typed;
}

bool path_is_absolute(const char *path) {
    return root_length(path) > 0;
}

bool path_is_inside(const char *path, const char *folder) {
    for (; !text_equal(path, folder); path = path_parent(path))
        if (text_equal(path_parent(path), path))
            return false;
    return true;
}

bool path_is_stream(const char *path) {
    return text_equal(path, "-") || text_starts_with(path, "/dev/std") ||
           text_starts_with(path, "/dev/fd/") || text_starts_with(path, "/proc/");
}
