// Takes colours and other control characters out of the output of compilers and build tools.
#include "diagnose/scan.h"

enum { BELL = 7, ESCAPE_BYTE = 27 };

// ECMA-48: colours are control sequences, and gcc's links to its manual are strings.
static EscapeState escape_after(EscapeState escape, char byte) {
    if (byte == ESCAPE_BYTE)
        return ESCAPE_BEGUN;
    if (byte == '\0')
        return escape;
    if (escape == ESCAPE_STRING)
        return byte == BELL ? ESCAPE_NONE : ESCAPE_STRING;
    if (escape == ESCAPE_CONTROL)
        return byte >= ' ' && byte <= '?' ? ESCAPE_CONTROL : ESCAPE_NONE;
    if (byte == '[' || byte == ']')
        return byte == '[' ? ESCAPE_CONTROL : ESCAPE_STRING;
    return byte >= ' ' && byte <= '/' ? ESCAPE_BEGUN : ESCAPE_NONE;
}

static size_t copy_without_nuls(char *to, const char *from, size_t size) {
    if (!memchr(from, '\0', size)) {
        memcpy(to, from, size);
        return size;
    }
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        to[kept] = from[i];
        kept += from[i] != '\0';
    }
    return kept;
}

size_t plain_text_copy(EscapeState *escape, char *to, const char *from, size_t size) {
    size_t kept = 0;
    for (const char *end = from + size; from < end;) {
        if (*from == '\n') // an unfinished sequence must not hide the rest of the log
            *escape = ESCAPE_NONE;
        if (*escape != ESCAPE_NONE || *from == ESCAPE_BYTE) {
            *escape = escape_after(*escape, *from++);
            continue;
        }
        const char *next_escape = memchr(from, ESCAPE_BYTE, (size_t)(end - from));
        size_t run = (size_t)((next_escape ? next_escape : end) - from);
        kept += copy_without_nuls(to + kept, from, run);
        from += run;
    }
    return kept;
}

// The length of the printable UTF-8 character at `bytes`, or 0.
static size_t character_length(const uint8_t *bytes, size_t size) {
    uint8_t lead = bytes[0];
    if (lead < 0xC2 || lead > 0xF4)
        return lead > ' ' && lead <= '~';
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (size_t i = 1; i < length; i++)
        if (i == size || (bytes[i] & 0xC0) != 0x80)
            return 0;
    // The second byte rules out C1 controls, overlong forms, surrogates and what is past Unicode.
    uint8_t lowest = lead == 0xC2 || lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    return bytes[1] >= lowest && bytes[1] <= highest ? length : 0;
}

const char *plain_text_line(const char *bytes, size_t size) {
    Buffer line = {0};
    for (size_t at = 0; at < size;) {
        size_t length = character_length((const uint8_t *)bytes + at, size - at);
        if (length)
            buffer_add(&line, bytes + at, length);
        else if (line.count && line.items[line.count - 1] != ' ')
            buffer_add_text(&line, " ");
        at += length ? length : 1;
    }
    return text_trim(buffer_text(line));
}
