// Rules that are plain data: a [rule NAME] section with conditions, and flags to add or remove.
//
//     reason = why                  default = on | off         probes = yes | no
//     cuda = >=12.8, <13            host = gcc >= 13 | msvc    os = linux | windows
//     source = GLOB...              phase = compile link preprocess
//     if = FLAG...                  unless = FLAG...
//     add = FLAG...                 remove = FLAG...
//
// docs/rules.md gives the meaning of each key.
#pragma once

#include "rules/rules.h"

// Each appends the rules. Returns NULL, or an error that names the file, line and key.
const char *data_rules_read_built_in(const char *text, const char *origin, Rules *rules);
const char *data_rules_read(IniEntries entries, Strings taken_names, Rules *rules);

// condition.c reads the conditions on versions and compilers.

// All zero admits everything. Versions count to the minor part.
typedef struct {
    unsigned least;
    unsigned below; // 0: no bound
} VersionRange;

// "12", "12.8", "12.0-12.6" or bounds such as ">= 12.8, < 13". Returns false for anything else.
bool range_read(const char *text, VersionRange *range);
// An unknown version is in no range that has a bound.
bool range_holds(VersionRange range, Version version);

typedef struct {
    HostKind kind;
    VersionRange range;
} HostCondition;

// "gcc", "msvc >= 19.14" or "clang-14".
bool host_condition_read(const char *text, HostCondition *condition);
// Takes "gcc", "clang" or "msvc" off the front of the text. HOST_UNKNOWN when none is there.
HostKind host_kind_take(const char **text);
// Takes "12", "12.8" or "12.8.93" off the front. Returns how many parts it had, or 0.
unsigned version_take(const char **text, Version *version);

// pattern.c matches the flags of `if`, `unless` and `remove`. They match by meaning, in any
// spelling, and their values are globs. A list matches item by item.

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
