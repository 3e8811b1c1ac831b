// What each build tree's outputs were made under. A tree has one file in the state folder.
#pragma once

#include "settings/settings.h"

typedef struct {
    uint64_t files;     // Settings.files_fingerprint
    uint64_t variables; // Settings.variables_fingerprint
    uint64_t exec;      // the variables_fingerprint of --exec, or `variables` without it
    uint64_t build;     // which run of the build made it; 0 when unknown
    uint64_t stamp;     // file_stamp, just after it was made; 0 when a cache in front wrote it
} Making;

typedef struct {
    const char *path;
    const char *folder; // where the compiler ran
    Making making;
} Output;

typedef VEC(Output) Outputs;

void outputs_add(const Settings *settings, const char *tree, Output output);
// Whether all were made under these very settings. It reads only the file's head.
bool outputs_all_match(const Settings *settings, const char *tree);
// The latest record of each path, the oldest first.
Outputs outputs_read(const Settings *settings, const char *tree);
Strings outputs_trees(const Settings *settings);
