#include "base/ini.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>

enum { LONGEST_SECTION = 49 }; // inih would cut a longer name without a word

// inih also cuts lines, at a length fixed when it was built. So it is shown only each line's start,
// which holds the section or key, and values are taken from the whole line.
typedef struct {
    const char *rest;
    const char *end;
    const char *origin;
    const char *line;
    unsigned line_number;
    IniEntries *entries;
    const char *error;
} Reader;

static char *next_line(char *start, int capacity, void *context) {
    Reader *reader = context;
    if (reader->rest >= reader->end || reader->error)
        return NULL;
    size_t length = 0;
    while (reader->rest + length < reader->end && reader->rest[length] != '\n' &&
           reader->rest[length] != '\r')
        length++;
    reader->line = text_trim(text_copy(reader->rest, length));
    reader->line_number++;
    reader->rest += length;
    reader->rest += reader->end - reader->rest > 1 && !memcmp(reader->rest, "\r\n", 2) ? 2 : 1;
    if (reader->line[0] == '[' && strcspn(reader->line + 1, "]") > LONGEST_SECTION)
        reader->error = text_format("%s:%u: a section's name is at most %d characters long",
                                    reader->origin, reader->line_number, LONGEST_SECTION);
    size_t shown = strnlen(reader->line, (size_t)capacity - 2);
    memcpy(start, reader->line, shown);
    start[shown] = '\0';
    return start;
}

static const char *without_comment(const char *value) {
    for (const char *c = value; (c = strpbrk(c, ";#")); c++) {
        bool after_space = c > value && isspace((unsigned char)c[-1]);
        if (after_space && (*c == ';' || !c[1] || isspace((unsigned char)c[1])))
            return text_copy(value, (size_t)(c - value));
    }
    return value;
}

static int add_entry(void *context, const char *section, const char *key, const char *cut_value) {
    (void)cut_value;
    Reader *reader = context;
    const char *separator = strpbrk(reader->line, "=:");
    if (!separator)
        return 0;
    IniEntry entry = {
        .section = text_trim(text_lower(section)),
        .key = text_lower(key),
        .value = text_trim(without_comment(separator + 1)),
        .origin = reader->origin,
        .line = reader->line_number,
    };
    VEC_PUSH(reader->entries, entry);
    return 1;
}

const char *ini_read(const char *text, size_t size, const char *origin, IniEntries *entries) {
    if (memchr(text, '\0', size))
        return text_format("%s: this is UTF-16 or not text; save it as UTF-8", origin);
    size_t mark = size >= 3 && memcmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    Reader reader = {.rest = text + mark, .end = text + size, .origin = origin, .entries = entries};
    int bad_line = ini_parse_stream(next_line, &reader, add_entry, &reader);
    if (bad_line)
        return text_format("%s:%d: expected `key = value` or `[section]`", origin, bad_line);
    return reader.error;
}

const char *ini_place(const IniEntry *entry) {
    return entry->line ? text_format("%s:%u", entry->origin, entry->line) : entry->origin;
}
