// Inside rebuild/: the record of which settings each output was made under, and what follows from
// it. A tree is the folder in which make or ninja runs, and has one file in the state folder.
#pragma once

#include "settings/settings.h"

typedef struct {
    uint64_t files;     // Settings.files_fingerprint
    uint64_t variables; // Settings.variables_fingerprint
    uint64_t exec;      // the variables_fingerprint of --exec, or `variables` without it
    uint64_t build;     // which run of the build made it; 0 when unknown
    uint64_t stamp;     // file_stamp, just after it was made; 0 when a cache in front writes it
    int64_t promised;   // in that case, the date at which the cache asked the shim
} Provenance;

typedef struct {
    const char *path;
    const char *folder; // where the compiler ran
    Provenance provenance;
} Output;

typedef VEC(Output) Outputs;

void outputs_add(const Settings *settings, const char *tree, Output output);
// Whether all were made under these very settings. It reads only the file's head.
bool outputs_all_match(const Settings *settings, const char *tree);
// The latest record of each path, the oldest first.
Outputs outputs_read(const Settings *settings, const char *tree);
Strings outputs_trees(const Settings *settings);

// Finds the outputs that were made under other settings, and makes them look old to the build tool.
// A file that something else has written since is never touched.

// `next` is about to be made in this tree. Returns how many others are now out of date.
size_t stale_before_compile(const Settings *settings, const char *tree, Output next);
// The same for the trees that a build command is about to work in.
void stale_before_build(const Settings *settings, Strings command);
