// Paths as text. Nothing here touches the disk.
#pragma once

#include "base/base.h"

const char *path_name(const char *path);      // "a/b.cu" gives "b.cu"
const char *path_extension(const char *path); // ".cu", or ""
const char *path_stem(const char *path);      // "b"
// "a". A root is its own parent, and a bare name's parent is ".".
const char *path_parent(const char *path);
// `name` under `folder`, or `name` itself when it is absolute.
const char *path_join(const char *folder, const char *name);
// On Windows, in its one form: see windows_path_tidy.
const char *path_from_user(const char *typed);
bool path_is_absolute(const char *path);
// Whether the path is the folder or lies under it.
bool path_is_inside(const char *path, const char *folder);
// "-", /dev/stdout and their like: what is written there cannot be taken back.
bool path_is_stream(const char *path);
