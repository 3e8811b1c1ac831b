// The two repairs for words that start with a slash, which nvcc.exe takes for files. One is for
// /c/x and /cygdrive/c/x: Cygwin converts no argument, and MSYS none in a file. The other is for
// cl.exe's flags.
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

// cl.exe's flags, without their first character, which cl lets be a slash or a dash.
static const char cl_flags[] =
    // Language and conformance.
    "EH?* GR GR- Zc:* permissive permissive- utf-8 source-charset:* execution-charset:* "
    "validate-charset* J vm? vd? Zp* volatile:* openmp* "
    // Code.
    "bigobj arch:* fp:* favor:* guard:* GS GS- Gw Gw- Gy Gy- Gd GF Gm- GL- sdl sdl- RTC?* "
    "Qspectre* fsanitize=* Brepro "
    // Debugging information.
    "Z7 Zi ZI Zo Zo- Zf ZH:* Zm?* FS FC JMC JMC- "
    // Warnings and messages.
    "W0 W1 W2 W3 W4 Wall WX WX- wd???? we???? wo???? w?4??? w?5??? external:W? "
    "external:anglebrackets external:templates* experimental:* diagnostics:* nologo "
    "errorReport:*";

// nvcc has its own options of these names, so only the slash marks them as cl's.
static const char slash_flags[] =
    "/MD /MDd /MT /MTd /MP /MP? /MP?? /O1 /O2 /Od /Ob? /Oi /Oi- /Os /Ot /Ox /Oy /Oy- /Fd?* /w";

// nvcc's front end must know of macros, folders and the standard, not cl alone.
static const char *as_nvcc_option(const char *word) {
    if (words_match(word, "/std:c++14 /std:c++17 /std:c++20"))
        return text_format("-std=%s", strchr(word, ':') + 1);
    bool is_macro =
        words_match(word, "/D?* /U?*") && strcspn(word + 1, "/\\.=") == strcspn(word + 1, "=");
    return is_macro || words_match(word, "/I?:* /I.*") ? text_format("-%s", word + 1) : NULL;
}

static bool is_cl_flag(const char *word) {
    bool may_hold_path = text_starts_with(word, "/Fd");
    return (words_match(word + 1, cl_flags) || words_match(word, slash_flags)) &&
           !strpbrk(word + 1, may_hold_path ? " ,\"" : " ,\"/\\");
}

void pass_msvc_flags(Call *call) {
    bool forwards = host_flags_are_forwarded(call->command, TO_COMPILER_OR_LINKER);
    VEC_EACH (argument, &call->command->arguments) {
        const char *word = argument->word.text;
        bool is_slash_flag =
            argument->kind == ARGUMENT_INPUT && word[0] == '/' && !call->ask->is_file(word);
        if (is_slash_flag && as_nvcc_option(word))
            repair_replace(call, argument, STRINGS(as_nvcc_option(word)),
                           "that is nvcc's spelling");
        else if ((is_slash_flag || (argument->kind == ARGUMENT_UNKNOWN && !forwards)) &&
                 is_cl_flag(word))
            repair_pass_to_host(call, argument, "it is cl's");
    }
}
