// The shim's own files. They are private to the user, and every caller carries on without them.
//
// A `root` is the settings' state_dir or ledger_dir, and may be NULL. Files go in a folder under it
// that is the user's alone. One that anybody else could have written is treated as absent.
#pragma once

#include "base/base.h"

// Made when missing. NULL when it cannot be had, or is not private.
const char *state_folder(const char *root);

// A descriptor for reading and writing, or a negative number. The file is made when missing, and
// made private when it is not, so its content must be harmless whoever wrote it.
int state_open(const char *root, const char *name);
int state_open_with(const char *root, const char *name, int flags); // such as OPEN_APPEND
// The same, but it makes and changes nothing.
int state_open_existing(const char *root, const char *name);
// False when the file is missing, unreadable or over a megabyte.
bool state_read(const char *root, const char *name, Buffer *content);
// Replaces the whole file at once.
bool state_write(const char *root, const char *name, const void *bytes, size_t size);

// Makes an empty file. Of several processes that try at once, only one has made it.
typedef enum { MARK_MADE, MARK_FOUND, MARK_FAILED } Mark;

Mark state_mark(const char *root, const char *name);
