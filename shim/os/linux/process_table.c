#include "os/process_table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/hash.h"
#include "os/file.h"

enum { PARENT_FIELD = 1, START_TIME_FIELD = 19 }; // counted after the name

const bool os_exec_replaces_process = true;

static Buffer read_entry(int pid, const char *name) {
    Buffer content = {0};
    file_read(text_format("/proc/%d/%s", pid, name), SIZE_MAX, &content);
    return content;
}

static const char *status_field(int pid, size_t field) {
    const char *name_end = strrchr(buffer_text(read_entry(pid, "stat")), ')');
    Strings fields = text_split(name_end ? name_end + 1 : "", " ");
    return field < fields.count ? fields.items[field] : NULL;
}

static Strings read_list(int pid, const char *name) {
    Buffer content = read_entry(pid, name);
    Strings list = {0};
    for (size_t at = 0; at < content.count; at += strlen(content.items + at) + 1)
        strings_push(&list, content.items + at);
    return list;
}

int os_own_process(void) {
    return getpid();
}

int os_process_parent(int pid) {
    if (pid == getpid())
        return getppid();
    const char *parent = status_field(pid, PARENT_FIELD);
    return parent ? (int)strtol(parent, NULL, 10) : 0;
}

uint64_t os_process_identity(int pid) {
    const char *start = status_field(pid, START_TIME_FIELD);
    return start ? hash_text((uint64_t)pid, start) : 0;
}

// An upgrade can replace the program of a server that is still running.
const char *os_process_program(int pid) {
    static const char mark[] = " (deleted)";
    const char *path = file_link_target(text_format("/proc/%d/exe", pid));
    return path && text_ends_with(path, mark) ? text_copy(path, strlen(path) - strlen(mark)) : path;
}

Strings os_process_arguments(int pid) {
    return read_list(pid, "cmdline");
}

Strings os_process_environment(int pid) {
    return read_list(pid, "environ");
}
