#include "nvcc/depfile.h"

#include "os/os.h"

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
    for (char *c = slashed; os_conventions.has_drives && (c = strchr(c, '\\'));)
        *c = '/';
    return text_quote_for_make(slashed);
}

// Make, ninja and CMake each misread some other marks, and then stop or rebuild for ever.
bool depfile_can_name(const char *path) {
    bool on_windows = os_conventions.has_drives;
    for (const char *c = on_windows && path[0] && path[1] == ':' ? path + 2 : path; *c; c++)
        if (!(*c & 0x80) && !isalnum((unsigned char)*c) && !strchr(" #$+,-./@_~", *c) &&
            !(on_windows && *c == '\\'))
            return false;
    return *path != '~';
}

const char *depfile_relative(const char *path, const char *folder) {
    Buffer relative = {0};
    for (; !path_is_inside(path, folder); folder = path_parent(folder)) {
        if (text_equal(path_parent(folder), folder))
            return path;
        buffer_add_text(&relative, "../");
    }
    const char *rest = path + strlen(folder);
    buffer_add_text(&relative, rest + strspn(rest, "/\\"));
    return buffer_text(relative);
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
        if (depfile_can_name(*file) && !strings_contain(present, *file)) {
            buffer_format(&rule, " \\\n    %s", escaped(*file));
            buffer_format(&empty_rules, "\n%s:\n", escaped(*file));
        }
    }
    buffer_add_text(&rule, text[length] ? text + length : "\n");
    buffer_add_text(&rule, buffer_text(empty_rules));
    return rule.items;
}

// nvcc gives each header a line of its own.
const char *depfile_without(const char *text, const char *part) {
    Buffer rest = {0};
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] != '\0';
        const char *line = text_copy(text, length);
        const char *trimmed = text_trim(line);
        if (!strstr(line, part))
            buffer_add_text(&rest, line);
        else if (!text_ends_with(trimmed, "\\") && !text_ends_with(trimmed, ":"))
            buffer_add_text(&rest, "\n"); // it ended its rule
    }
    return buffer_text(rest);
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
    return !path_is_stream(path) && file_is_regular(path) ? file_text(path, LARGEST_DEPFILE) : "";
}

// In place, so that a depfile that is a link stays one.
static void rewrite(const char *path, const char *old, const char *text) {
    if (!text_equal(old, text))
        file_write(path, OPEN_TRUNCATE, 0, text);
}

void depfile_add(const char *path, Strings files) {
    const char *text = read_text(path);
    rewrite(path, text, depfile_with(text, files));
}

void depfile_remove(const char *path, const char *part) {
    const char *text = read_text(path);
    rewrite(path, text, depfile_without(text, part));
}

Strings depfile_read(const char *path) {
    return depfile_inputs(read_text(path));
}
