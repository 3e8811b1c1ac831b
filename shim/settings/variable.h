// What an NVCC_SHIM_ variable means where that is not plain: a relative path, or an unknown name.
#pragma once

// A relative path starts where the variable was set, so that it is the same for the whole build.
// NULL when that folder cannot be known.
const char *variable_path(const char *name, const char *path);
// The same for a file that must exist. Otherwise it starts at the working folder.
const char *variable_existing_path(const char *name, const char *path);

// The variable that a slip in typing has turned into this one, or NULL.
const char *variable_mistyped(const char *name);
// The variable that this one seems to stand for, as NVCC_SHIM_MEM does, or NULL.
const char *variable_meant(const char *name);
