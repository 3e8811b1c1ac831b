// The shim's own files. They are private to the user, and every caller carries on without them.
//
// A `root` is the settings' state_dir or ledger_dir, and may be NULL. Files go in a folder under it
// that is the user's alone. One that anybody else could have written is treated as absent.
#pragma once

#include <stdbool.h>

#include "base/text.h"

// Made when missing. NULL when it cannot be had, or is not private.
const char *state_folder(const char *root);

// A descriptor for reading and writing, or a negative number. The file is made when missing.
int state_open(const char *root, const char *name);
// False when the file is missing, unreadable or over a megabyte.
bool state_read(const char *root, const char *name, Buffer *content);
// Replaces the whole file at once.
bool state_write(const char *root, const char *name, const void *bytes, size_t size);
