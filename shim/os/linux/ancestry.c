#include "os/ancestry.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "base/hash.h"
#include "os/file.h"

enum { DEEPEST = 128, PARENT_FIELD = 2, START_TIME_FIELD = 20 }; // counted from the name

static unsigned long long number_at(const char *name_end, int field) {
    const char *at = name_end;
    while (at && field--)
        at = strchr(at + 1, ' ');
    return at ? strtoull(at, NULL, 10) : 0;
}

// Returns the file of the process's parent, "" when it has none, or NULL when there is no answer.
static const char *read_process(const char *path, Process *process) {
    char status[512];
    status[file_read_start(path, status, sizeof status - 1)] = '\0';
    const char *open = strchr(status, '(');
    const char *close = open ? strrchr(open, ')') : NULL;
    if (!close)
        return NULL;
    size_t length = (size_t)(close - open - 1);
    memcpy(process->name, open + 1, length < sizeof process->name ? length : 0);
    process->identity = hash_number(strtoull(status, NULL, 10), number_at(close, START_TIME_FIELD));
    unsigned long long parent = number_at(close, PARENT_FIELD);
    return parent ? text_format("/proc/%llu/stat", parent) : "";
}

Ancestry os_ancestry(void) {
    static Process processes[DEEPEST];
    static size_t count;
    // Not getppid, whose number means another process when /proc is of another pid namespace.
    const char *next = count ? "" : "/proc/self/stat";
    while (*next && count < DEEPEST && (next = read_process(next, &processes[count])))
        count++;
    return (Ancestry){processes, count};
}

void os_set_process_name(const char *name) {
    prctl(PR_SET_NAME, name);
}
