// nvcc's three tokenisers: for options files, for its environment variables, and for lists.
#pragma once

#include "base/text.h"
#include "base/version.h"
#include "os/system.h"

// What nvcc's grammar depends on.
typedef struct {
    Platform platform;
    Version cuda;
} Dialect;

enum { WORDS_MOST = 200000 }; // in one command; a file is not read beyond one more

// Each appends the words as they would stand in argv. Returns NULL, or why it cannot tell them.
const char *words_from_file(const char *text, Dialect dialect, Strings *words);
const char *words_from_environment(const char *text, Dialect dialect, Strings *words);

// Old toolkits group on square brackets and delete them, in ways that argv cannot express.
bool words_lose_brackets(const char *text, Dialect dialect);

// A list's items, with their quotes and escapes, so that joining them with commas gives the list.
Strings list_split(const char *list, Platform platform);
// An item without its double quotes: the path that `"a,b"` names.
const char *list_unquote(const char *item);
