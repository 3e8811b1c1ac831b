#include "os/linking.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/file.h"

const bool os_has_runpath = true;

Strings os_parent_command(void) {
    const char *program = file_real_path(text_format("/proc/%d/exe", getppid()));
    Buffer line = {0};
    if (!program || file_read(text_format("/proc/%d/cmdline", getppid()), SIZE_MAX, &line))
        return (Strings){0};
    Strings command = {0};
    for (size_t at = 0; at < line.count; at += strlen(line.items + at) + 1)
        strings_push(&command, at ? line.items + at : program);
    return command;
}

const char *os_inherited_file(const char *text) {
    int file = memfd_create("nvcc-shim", 0);
    return file >= 0 && file_write_at(file, text, strlen(text), 0)
               ? text_format("/proc/self/fd/%d", file)
               : NULL;
}
