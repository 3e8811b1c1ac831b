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
