// One line on stderr, as a compiler writes it. A message names the thing, the cause and the remedy.
#pragma once

#include "os/format.h"

void message_note(const char *format, ...) PRINTF_LIKE(1, 2);
void message_warning(const char *format, ...) PRINTF_LIKE(1, 2);
void message_error(const char *format, ...) PRINTF_LIKE(1, 2);
// An error, then exit code 1.
_Noreturn void message_fatal(const char *format, ...) PRINTF_LIKE(1, 2);
// The same, when a stage has returned an error and not NULL.
void message_fatal_if(const char *error);

// Where to write about the machine, and not about this compile: ccache would store stderr and
// repeat it with every hit. Negative when there is no such stream.
int message_uncached_stream(void);
