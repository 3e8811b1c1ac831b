// Answers that are costly to get, and other small things that shims leave for each other.
//
// Each entry is a file in the state folder, named by its kind and a key. Any entry may vanish:
// store_sweep is the one clean-up, and keeps all files with such names within a bound.
#pragma once

#include "state/folder.h"

// Two roots for state/folder.h, of which either may be NULL. The second stands in for a first that
// is missing or read-only.
typedef struct {
    const char *roots[2];
} Store;

typedef struct {
    const char *kind; // starts the file's name
    uint64_t subject; // what was asked: each subject has one file
    uint64_t stamp;   // the subject's state: an answer from another state is no answer
} StoreKey;

// Empty when the entry is missing, out of date, damaged or from another version of the shim.
Strings store_read(Store store, StoreKey key);
bool store_write(Store store, StoreKey key, Strings fields);

typedef struct {
    const char *path; // the entry is forgotten when this file is removed
    Strings fields;
} StoreEntry;

typedef VEC(StoreEntry) StoreEntries;

// Every entry of a kind whose keys have no stamp.
StoreEntries store_list(Store store, const char *kind);

// A file that another program is to read. Its name must follow from its text.
typedef struct {
    const char *root;
    const char *name;
    const char *text;
} StoredFile;

typedef VEC(StoredFile) StoredFiles;

const char *store_file_path(StoredFile file);
// Writes those that are not there yet. Returns NULL, or an error.
const char *store_provide(StoredFiles files);

// Now and then, removes the entries that were used longest ago. store_write calls it. So must
// whatever else adds a file whose name holds a key of 16 hexadecimal digits.
void store_sweep(const char *root);
void store_sweep_now(const char *root, size_t most_files, uint64_t most_bytes);

// A file is a checksum, seeded with the stamp, then each field with its NUL.
Buffer store_encode(uint64_t stamp, Strings fields);
Strings store_decode(uint64_t stamp, const char *bytes, size_t size);
