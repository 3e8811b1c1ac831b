// The flags in a data rule's `if`, `unless` and `remove`. They match by meaning, in any spelling,
// and their values are globs. A list matches item by item.
#pragma once

#include "nvcc/command.h"

typedef struct {
    // OPT_COMPILER_OPTIONS for any flag of the host compiler's, however it gets there.
    OptionId id;
    const char *glob; // NULL matches any value
} Pattern;

typedef VEC(Pattern) Patterns;

// Appends the patterns. Returns NULL, or what is wrong with the words.
const char *patterns_read(Strings words, Patterns *patterns);
// `outside` has more of the host compiler's flags, which are not in the command.
bool pattern_is_in(Pattern pattern, const Command *command, Strings outside);
// Returns what was removed, for a message.
Strings pattern_remove(Pattern pattern, Command *command);
