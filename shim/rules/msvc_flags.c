// cl.exe's flags, given to nvcc, which takes a word that starts with a slash for an input.
#include <string.h>

#include "rules/rule.h"

// Without their first character, which cl lets be a slash or a dash.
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
        bool is_stray =
            argument->kind == ARGUMENT_INPUT && word[0] == '/' && !call->ask->is_file(word);
        if (is_stray && as_nvcc_option(word))
            repair_replace(call, argument, STRINGS(as_nvcc_option(word)),
                           "that is nvcc's spelling");
        else if ((is_stray || (argument->kind == ARGUMENT_UNKNOWN && !forwards)) &&
                 is_cl_flag(word))
            repair_replace(call, argument, STRINGS(repair_for_host(call, STRINGS(word))),
                           "it is cl's");
    }
}
