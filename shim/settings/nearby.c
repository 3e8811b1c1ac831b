#include "settings/nearby.h"

#include "os/file.h"
#include "os/path.h"
#include "os/system.h"

// Returns NULL, or why the file is refused.
static const char *open_checked(const char *path, const char *start, int *file) {
    if (!file_is_regular(path))
        return "it is not a regular file";
    Ownership ownership = os_ownership(path, start);
    if (ownership == OWNERSHIP_STRANGER)
        return "another user put it in a shared folder";
    if (ownership == OWNERSHIP_OPEN_TO_ALL)
        return text_format("other users can write it; its owner can run `%s`", nearby_remedy(path));
    *file = file_open(path, OPEN_READ | OPEN_NO_WAIT, 0);
    return *file < 0 ? text_format("it cannot be read: %s", error_text(*file)) : NULL;
}

Nearby nearby_open(const char *start, const char *name) {
    Nearby found = {.file = -1};
    for (const char *folder = start;; folder = path_parent(folder)) {
        const char *path = path_join(folder, name);
        if (file_stamp(path)) {
            const char *reason = open_checked(path, start, &found.file);
            if (reason)
                VEC_PUSH(&found.refused, (Refusal){path, reason});
            else
                found.path = path;
        }
        if (found.path || text_equal(path_parent(folder), folder))
            return found;
    }
}

const char *nearby_remedy(const char *path) {
    if (os_platform == PLATFORM_WINDOWS)
        return text_format("icacls \"%s\" /inheritance:r /grant:r \"%%USERNAME%%\":F", path);
    return text_format("chmod o-w '%s'", text_join(text_split(path, "'"), "'\\''"));
}
