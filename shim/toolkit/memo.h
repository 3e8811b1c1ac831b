// Answers that are costly to get, kept in the state folder as lists of strings.
#pragma once

#include "settings/settings.h"

typedef struct {
    const char *kind; // starts the file's name
    uint64_t subject; // what was asked: each subject has one file
    uint64_t stamp;   // the subject's state: an answer from another state is no answer
} Memo;

// Empty when the answer is missing, out of date, damaged or from another version of the shim.
Strings memo_read(const Settings *settings, Memo memo);
void memo_write(const Settings *settings, Memo memo, Strings fields);

// A file is a checksum, seeded with the stamp, then each field with its NUL.
Buffer memo_encode(uint64_t stamp, Strings fields);
Strings memo_decode(uint64_t stamp, const char *bytes, size_t size);
