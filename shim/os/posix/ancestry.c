#include "os/ancestry.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"

enum { DEEPEST = 64, PARENT_FIELD = 1, START_TIME_FIELD = 19 }; // counted after the name

uint64_t os_build_identity(void) {
    Strings builders = STRINGS("make", "gmake", "ninja", "ninja-build", "samu");
    Strings go_betweens = STRINGS("sh", "bash", "dash", "cmake");
    uint64_t outermost = 0;
    long pid = getppid();
    for (int depth = 0; pid > 1 && depth < DEEPEST; depth++) {
        Buffer status = {0};
        file_read(text_format("/proc/%ld/stat", pid), 4096, &status);
        const char *open = strchr(buffer_text(status), '(');
        const char *close = open ? strrchr(open, ')') : NULL;
        Strings fields = text_split(close ? close + 1 : "", " ");
        if (!close || fields.count <= START_TIME_FIELD)
            break;
        const char *name = text_copy(open + 1, (size_t)(close - open - 1));
        if (strings_contain(builders, name))
            outermost = hash_text((uint64_t)pid, fields.items[START_TIME_FIELD]);
        else if (outermost && !strings_contain(go_betweens, name))
            break;
        pid = strtol(fields.items[PARENT_FIELD], NULL, 10);
    }
    return outermost;
}
