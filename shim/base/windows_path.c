#include "base/windows_path.h"

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

const char *windows_path_from_posix(const char *path) {
    const char *cygwin = text_after(path, "/cygdrive");
    const char *drive = cygwin ? cygwin : path;
    if (drive[0] != '/' || !isalpha((unsigned char)drive[1]))
        return path;
    const char *rest = drive + 2;
    if (!is_separator(*rest) && !(cygwin && !*rest))
        return path;
    return text_format("%c:%s", toupper((unsigned char)drive[1]), *rest ? rest : "/");
}

// No file name holds a double quote. A single one may be part of a name, unless two enclose it.
static const char *without_quotes(const char *path) {
    const char *bare = text_trim(text_join(text_split(path, "\""), ""));
    size_t length = strlen(bare);
    bool enclosed = length > 1 && bare[0] == '\'' && bare[length - 1] == '\'';
    return enclosed ? text_copy(bare + 1, length - 2) : bare;
}

const char *windows_path_tidy(const char *path) {
    path = windows_path_from_posix(without_quotes(path));
    const char *start = !is_separator(path[0]) ? "" : is_separator(path[1]) ? "\\\\" : "\\";
    const char *body = text_join(text_split(path, "/\\"), "\\");
    // "C:" alone would mean that drive's current folder.
    bool is_drive_root = text_ends_with(body, ":") && is_separator(path[strlen(path) - 1]);
    return text_format("%s%s%s", start, body, is_drive_root ? "\\" : "");
}

const char *windows_quote(const char *argument) {
    return *argument && !strpbrk(argument, " \t\n\v\"") ? argument : windows_quote_always(argument);
}

const char *windows_quote_always(const char *argument) {
    Buffer quoted = {0};
    buffer_add_text(&quoted, "\"");
    for (const char *c = argument;; c++) {
        size_t backslashes = strspn(c, "\\");
        buffer_add(&quoted, c, backslashes);
        // Backslashes escape only when a quote follows them, and the closing one counts.
        if (c[backslashes] == '"' || !c[backslashes])
            buffer_add(&quoted, c, backslashes);
        c += backslashes;
        if (!*c)
            break;
        if (*c == '"')
            buffer_add_text(&quoted, "\\");
        buffer_add(&quoted, c, 1);
    }
    buffer_add_text(&quoted, "\"");
    return quoted.items;
}

const char *windows_command_line(Strings argv) {
    Strings quoted = {0};
    VEC_EACH (argument, &argv)
        strings_push(&quoted, windows_quote(*argument));
    return text_join(quoted, " ");
}

// Returns where the argument ends.
static const char *read_argument(const char *c, Buffer *argument) {
    for (bool quoted = false; *c && (quoted || !strchr(" \t", *c)); c++) {
        size_t backslashes = strspn(c, "\\");
        if (c[backslashes] != '"') {
            size_t length = backslashes ? backslashes : 1;
            buffer_add(argument, c, length);
            c += length - 1;
            continue;
        }
        buffer_add(argument, c, backslashes / 2);
        c += backslashes;
        if (backslashes % 2)
            buffer_add_text(argument, "\"");
        else if (quoted && c[1] == '"')
            buffer_add(argument, ++c, 1);
        else
            quoted = !quoted;
    }
    return c;
}

Strings windows_command_split(const char *line) {
    Strings arguments = {0};
    while (*(line += strspn(line, " \t"))) {
        Buffer argument = {0};
        line = read_argument(line, &argument);
        strings_push(&arguments, buffer_text(argument));
    }
    return arguments;
}

size_t windows_command_length(Strings argv) {
    size_t units = 0;
    for (const char *c = windows_command_line(argv); *c; c++) {
        unsigned char byte = (unsigned char)*c;
        bool continues = (byte & 0xC0) == 0x80;
        bool starts_pair = byte >= 0xF0;
        units += continues ? 0 : starts_pair ? 2 : 1;
    }
    return units;
}
