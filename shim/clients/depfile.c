#include "clients/depfile.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "os/system.h"

enum { LARGEST_DEPFILE = 64 << 20 };

// The length of a backslash and line break at this place, or 0.
static size_t continuation(const char *at) {
    return text_starts_with(at, "\\\n") ? 2 : (text_starts_with(at, "\\\r\n") ? 3 : 0);
}

static size_t first_rule_length(const char *text) {
    size_t length = 0;
    while (!strchr("\r\n", text[length]))
        length += continuation(text + length) ? continuation(text + length) : 1;
    return length;
}

static const char *escaped(const char *path) {
    char *slashed = text_copy(path, strlen(path));
    for (char *c = slashed; os_platform == PLATFORM_WINDOWS && (c = strchr(c, '\\'));)
        *c = '/';
    return text_quote_for_make(slashed);
}

// Make and ninja do not agree on how to write these, and a depfile that they reject stops a build.
static bool can_be_written(const char *path) {
    bool on_windows = os_platform == PLATFORM_WINDOWS;
    const char *after_drive = on_windows && path[0] && path[1] == ':' ? path + 2 : path;
    return !strpbrk(after_drive, on_windows ? ":;=|" : ":;=|\\\t\r\n");
}

const char *depfile_with(const char *text, Strings files) {
    size_t length = first_rule_length(text);
    if (!memchr(text, ':', length))
        return text;
    Strings present = depfile_inputs(text);
    Buffer rule = {0};
    Buffer empty_rules = {0};
    buffer_add(&rule, text, length);
    VEC_EACH (file, &files) {
        if (can_be_written(*file) && !strings_contain(present, *file)) {
            buffer_format(&rule, " \\\n    %s", escaped(*file));
            buffer_format(&empty_rules, "\n%s:\n", escaped(*file));
        }
    }
    buffer_add_text(&rule, text[length] ? text + length : "\n");
    buffer_add_text(&rule, buffer_text(empty_rules));
    return rule.items;
}

Strings depfile_inputs(const char *text) {
    const char *end = text + first_rule_length(text);
    Strings inputs = {0};
    Buffer word = {0};
    bool past_targets = false;
    for (const char *at = text; at <= end; at++) {
        if (at < end && !continuation(at) && !strchr(" \t", *at)) {
            at += (*at == '\\' && at[1] && strchr(" #", at[1])) || (*at == '$' && at[1] == '$');
            buffer_add(&word, at, 1);
            continue;
        }
        at += continuation(at) ? continuation(at) - 1 : 0;
        if (word.count && past_targets)
            strings_push(&inputs, word.items);
        past_targets |= text_ends_with(buffer_text(word), ":");
        word = (Buffer){0};
    }
    return inputs;
}

// -MF may name /dev/stdout, which is not for reading back.
static const char *read_text(const char *path) {
    Buffer text = {0};
    bool readable = !path_is_stream(path) && file_is_regular(path) &&
                    file_read(path, LARGEST_DEPFILE, &text) == 0;
    return readable ? buffer_text(text) : "";
}

// In place, so that a depfile that is a link stays one.
void depfile_add(const char *path, Strings files) {
    const char *text = read_text(path);
    const char *longer = depfile_with(text, files);
    int file = text_equal(text, longer) ? -1 : file_open(path, UV_FS_O_WRONLY, 0);
    if (file < 0)
        return;
    file_write_at(file, longer, strlen(longer), 0);
    file_close(file);
}

Strings depfile_read(const char *path) {
    return depfile_inputs(read_text(path));
}
