// nvcc.exe cannot open /c/x or /cygdrive/c/x. Cygwin converts no argument, and MSYS none in a file.
#include "base/windows_path.h"
#include "rules/rule.h"

// Only inputs and path-valued options: a macro's value or one of MSVC's flags may look the same.
static const char *converted_value(const Argument *argument) {
    unsigned traits = options[argument->id].traits;
    if (argument->kind != ARGUMENT_INPUT && !(traits & NAMES_PATH))
        return argument->value;
    if (!(traits & TAKES_LIST))
        return windows_path_from_posix(argument->value);
    bool has_changed = false;
    Strings items = list_split(argument->value, PLATFORM_WINDOWS);
    VEC_EACH (item, &items) {
        bool is_quoted = **item == '"';
        const char *path = windows_path_from_posix(*item + is_quoted);
        has_changed |= path != *item + is_quoted;
        *item = text_format("%s%s", is_quoted ? "\"" : "", path);
    }
    return has_changed ? text_join(items, ",") : argument->value;
}

// Returns whether it found an options file, which may hold more paths.
static bool convert_once(Call *call) {
    bool found_file = false;
    VEC_EACH (argument, &call->command->arguments) {
        // MSVC's /c and /P are not drives.
        bool is_flag = argument->kind == ARGUMENT_INPUT && text_matches(argument->value, "/?");
        const char *value =
            argument->value && !is_flag ? converted_value(argument) : argument->value;
        if (value == argument->value)
            continue;
        call_report(call, "%s is %s to nvcc.exe", argument->value, value);
        command_set_value(call->command, argument, value);
        found_file |= argument->id == OPT_OPTIONS_FILE;
    }
    return found_file;
}

void convert_windows_paths(Call *call) {
    // With a drive prefix, the user has asked nvcc to convert them.
    if (command_has(call->command, OPT_DRIVE_PREFIX) ||
        command_has(call->command, OPT_INPUT_DRIVE_PREFIX))
        return;
    for (int depth = 0; depth <= COMMAND_DEEPEST_FILE && convert_once(call); depth++)
        if (!call_reparse(call))
            return;
}
