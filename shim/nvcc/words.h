// Splits text into words. nvcc has three ways: for options files, for its environment variables and
// for lists. gcc has a fourth, for its response files.
#pragma once

#include "base/version.h"
#include "os/os.h"

// What nvcc's grammar depends on.
typedef struct {
    Platform platform;
    Version cuda;
} Dialect;

enum { WORDS_MOST = 200000 }; // in one command; a file is not read beyond one more

// Each appends the words as they would stand in argv. Returns NULL, or why it cannot tell them.
const char *words_from_file(const char *text, Dialect dialect, Strings *words);
const char *words_from_environment(const char *text, Dialect dialect, Strings *words);

// The words of gcc's @FILE. This and the next stop after one word more than `most`.
Strings words_from_response_file(const char *text, size_t most);
// Appends the words, without their quotes and escapes. False when a quote stays open.
bool words_split(const char *text, Quoting quoting, size_t most, Strings *words);
// Whether the text matches one of the globs, which are written with spaces between them.
bool words_match(const char *text, const char *globs);

// A list's items, with their quotes and escapes, so that joining them with commas gives the list.
Strings list_split(const char *list, Platform platform);
// An item without its double quotes: the path that `"a,b"` names.
const char *list_unquote(const char *item);
