// Paths as text. Nothing here touches the disk.
#pragma once

#include <stdbool.h>

const char *path_name(const char *path);      // "a/b.cu" gives "b.cu"
const char *path_extension(const char *path); // ".cu", or ""
const char *path_stem(const char *path);      // "b"
// "a". A root is its own parent, and a bare name's parent is ".".
const char *path_parent(const char *path);
// `name` under `folder`, or `name` itself when it is absolute.
const char *path_join(const char *folder, const char *name);
bool path_is_absolute(const char *path);
// "-", /dev/stdout and their like: what is written there cannot be taken back.
bool path_is_stream(const char *path);
