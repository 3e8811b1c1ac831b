// Making a terminal's bytes fit to search and to show.
#pragma once

#include <stddef.h>

// Where a stream stands in an escape sequence. It starts at zero.
typedef enum { ESCAPE_NONE, ESCAPE_BEGUN, ESCAPE_CONTROL, ESCAPE_STRING } Escape;

// Copies the next bytes of a stream without escape sequences, and without NULs, which turns the
// ASCII in UTF-16 into plain ASCII. Returns how many are left. Every line end is kept.
size_t plain_text_copy(Escape *escape, char *to, const char *from, size_t size);

// The bytes as one trimmed line of UTF-8 with no control character, so that a log cannot drive the
// terminal of the person who reads its diagnosis.
const char *plain_text_line(const char *bytes, size_t size);
