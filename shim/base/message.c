#include "base/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

PRINTF_LIKE(2, 0) static void say(const char *level, const char *format, va_list values) {
    // One write for the whole line, so that parallel compiles do not split it.
    char text[8192];
    vsnprintf(text, sizeof text, format, values);
    fflush(stdout);
    fprintf(stderr, "nvcc-shim: %s: %s\n", level, text);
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
