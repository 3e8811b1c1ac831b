#include <ctype.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "os/system.h"

static const char *data_folder(void) {
    const char *folder = env_get("XDG_DATA_HOME");
    if (folder && path_is_absolute(folder))
        return folder;
    const char *home = env_get("HOME");
    return home && path_is_absolute(home) ? path_join(home, ".local/share") : NULL;
}

// Under sudo, folders made in the user's home would lock that user out.
static bool would_be_ours(const char *folder) {
    struct stat status = {0};
    while (stat(folder, &status) != 0 && !text_equal(path_parent(folder), folder))
        folder = path_parent(folder);
    return status.st_uid == geteuid();
}

Strings os_lasting_folders(void) {
    const char *data = data_folder();
    return data && would_be_ours(data) ? STRINGS(data, "/var/tmp") : STRINGS("/var/tmp");
}

bool os_is_plain_path(const char *path) {
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        if (isascii(*c) && !isalnum(*c) && !strchr("/._-@", *c))
            return false;
    return true;
}
