// INI text, as a list of entries that know where they came from.
#pragma once

#include "base/base.h"

typedef struct {
    const char *section; // trimmed, in lower case
    const char *key;     // in lower case
    const char *value;
    const char *origin; // a file, or an environment variable
    unsigned line;      // 0 when the origin has no lines
} IniEntry;

typedef VEC(IniEntry) IniEntries;

// Appends the text's entries. Returns NULL, or an error that names the origin and line.
// Indentation means nothing, and " ;" or " # " starts a comment, so a value is one whole line.
const char *ini_read(const char *text, size_t size, const char *origin, IniEntries *entries);

// "path:12", to start a message with.
const char *ini_place(const IniEntry *entry);
