#include "parse/option.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

const Option options[OPTION_COUNT] = {
#define OPTION(id, ...) [OPT_##id] = {__VA_ARGS__},
#include "parse/options.inc"
#undef OPTION
};

bool option_exists(OptionId id, Version cuda) {
    unsigned version = version_number(cuda);
    const Option *option = &options[id];
    return !version || (version >= option->since && (!option->until || version <= option->until));
}

static bool is_named(const char *name, const char *text, size_t length) {
    return name && name[0] == text[0] && !strncmp(name, text, length) && !name[length];
}

// "-std", "--std" or either with "=value".
static Spelling read_whole_name(const char *word) {
    bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    size_t length = strcspn(name, "=");
    for (OptionId id = OPT_NONE + 1; id < OPTION_COUNT; id++) {
        if (!is_named(is_long ? options[id].long_name : options[id].short_name, name, length))
            continue;
        if (!name[length])
            return (Spelling){id, NULL};
        if (options[id].traits & TAKES_VALUE)
            return (Spelling){id, name + length + 1};
    }
    return (Spelling){0};
}

// "-DNAME".
static Spelling read_joined(const char *word) {
    // nvcc would refuse -traditional as a thread count, and a newer one may know -tile-only.
    if (word[1] == 't' && !isdigit((unsigned char)word[2]))
        return (Spelling){0};
    for (OptionId id = OPT_NONE + 1; id < OPTION_COUNT; id++)
        if (options[id].traits & JOINS && options[id].short_name[0] == word[1])
            return (Spelling){id, word + 2};
    return (Spelling){0};
}

Spelling option_read(const char *word, Version cuda) {
    Spelling whole = read_whole_name(word);
    bool is_library = whole.id && word[1] == 'l' && !option_exists(whole.id, cuda);
    return whole.id && !is_library ? whole : read_joined(word);
}

const char *option_name(OptionId id) {
    return options[id].short_name ? text_format("-%s", options[id].short_name)
                                  : text_format("--%s", options[id].long_name);
}

Strings option_spellings(void) {
    Strings spellings = {0};
    for (OptionId id = OPT_NONE + 1; id < OPTION_COUNT; id++) {
        strings_push(&spellings, text_format("--%s", options[id].long_name));
        if (options[id].short_name)
            strings_push(&spellings, option_name(id));
    }
    return spellings;
}
