// From an argv to what CreateProcess takes.
#include "base/windows_path.h"
#include "os/win32/internal.h"

enum { LONGEST_BATCH_LINE = 8191 };

static const char *const program_extensions[] = {".exe", ".com", ".bat", ".cmd", NULL};

bool command_has_program_extension(const char *path) {
    return strings_contain(strings_from(program_extensions), text_lower(path_extension(path)));
}

static const char *program_at(const char *path) {
    if (!command_has_program_extension(path))
        for (const char *const *extension = program_extensions; *extension; extension++)
            if (file_is_regular(text_format("%s%s", path, *extension)))
                return text_format("%s%s", path, *extension);
    return os_is_program(path) ? path : NULL;
}

static const char *find_program(const char *name) {
    if (strpbrk(name, "/\\:"))
        return program_at(windows_path_from_posix(name));
    const char *search_path = env_get("PATH");
    Strings folders = text_split(search_path ? search_path : "", ";");
    VEC_EACH (entry, &folders) {
        const char *folder = windows_path_tidy(*entry);
        const char *program = path_is_absolute(folder) ? program_at(path_join(folder, name)) : NULL;
        if (program)
            return program;
    }
    return NULL;
}

// cmd reads a batch file's arguments as its own language. Quotes tame its operators. Nothing tames
// a quote, a variable or a line's end, so those give NULL.
static const char *batch_quote(const char *argument) {
    if (strpbrk(argument, "\"%\r\n"))
        return NULL;
    return strpbrk(argument, "&|<>^()") ? windows_quote_always(argument) : windows_quote(argument);
}

static int make_batch_command(const char *script, Strings arguments, Command *command) {
    Strings words = strings_concat(STRINGS(windows_path_tidy(script)), arguments);
    VEC_EACH (word, &words)
        if (!(*word = batch_quote(*word)))
            return UV_EINVAL;
    wchar_t system[MAX_PATH] = L"";
    GetSystemDirectoryW(system, COUNT_OF(system));
    command->program = path_join(wide_to_text(system), "cmd.exe");
    command->line = text_format("cmd.exe /d /v:off /s /c \"%s\"", text_join(words, " "));
    return wcslen(wide_from_text(command->line)) > LONGEST_BATCH_LINE ? UV_E2BIG : 0;
}

int command_make(Strings argv, Command *command) {
    const char *program = find_program(argv.items[0]);
    if (!program)
        return UV_ENOENT;
    if (strings_contain(STRINGS(".bat", ".cmd"), text_lower(path_extension(program))))
        return make_batch_command(program, strings_after(argv, 1), command);
    *command = (Command){program, windows_command_line(argv)};
    return windows_command_length(argv) > WINDOWS_LONGEST_COMMAND ? UV_E2BIG : 0;
}
