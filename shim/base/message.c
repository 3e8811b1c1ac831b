#include "base/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/env.h"
#include "base/file.h"
#include "os/system.h"

PRINTF_LIKE(2, 0) static void say(const char *level, const char *format, va_list values) {
    // One write for the whole line, so that parallel compiles do not split it.
    char line[8192];
    size_t start = (size_t)snprintf(line, sizeof line, "nvcc-shim: %s: ", level);
    vsnprintf(line + start, sizeof line - start, format, values);
    size_t length = strlen(line);
    line[length] = '\n';
    fflush(stdout);
    file_write_at(FILE_STDERR, line, length + 1, -1);
}

#define SAY(level, format)                                                                         \
    do {                                                                                           \
        va_list values;                                                                            \
        va_start(values, format);                                                                  \
        say(level, format, values);                                                                \
        va_end(values);                                                                            \
    } while (0)

void message_note(const char *format, ...) {
    SAY("note", format);
}

void message_warning(const char *format, ...) {
    SAY("warning", format);
}

void message_error(const char *format, ...) {
    SAY("error", format);
}

void message_fatal(const char *format, ...) {
    SAY("error", format);
    exit(1);
}

void message_fatal_if(const char *error) {
    if (error)
        message_fatal("%s", error);
}

int message_uncached_stream(void) {
    const char *uncached = env_get("UNCACHED_ERR_FD");
    if (!uncached)
        return FILE_STDERR;
    // Where ccache's stream has not been inherited, as on Windows, there may be a terminal.
    int stream = (int)strtol(uncached, NULL, 10);
    return stream >= FILE_STDERR && os_is_open(stream) ? stream : os_open_terminal();
}
