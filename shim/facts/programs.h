// Finds other programs from what a user typed, and asks them about themselves. The functions that
// take a platform are pure, so that tests on Linux cover Windows too.
#pragma once

#include "os/child.h"

// The files to try, in order, for a path to nvcc, to its bin folder or to its toolkit's root.
Strings places_of_nvcc(Platform platform, const char *given);
// The files to try for a program on PATH. The working directory is never among them.
Strings places_on_path(Platform platform, const char *path_variable, const char *name);
// The names that match the glob in lower case, sorted by the versions in them.
Strings places_newest_first(Strings names, const char *glob);
// A program's name as it is compared: "nvcc" for C:\x\NVCC.EXE.
const char *program_name(const char *path);
const char *program_name_of(Platform platform, const char *path);

// Whether the name is that of ccache or sccache.
bool program_is_cache(const char *path);
bool program_is_ccache(const char *path);
// A program given by its path or a bare name, or NULL. Links to a cache on PATH are passed over.
const char *program_find(const char *given);

// The file that ties an overlay's copy of the shim to one real nvcc. It lies beside that copy.
#define PIN_NAME "nvcc-shim.pin"

// The real nvcc that the program at this real path is pinned to, or NULL.
const char *pin_read(const char *program);

// Asks a compiler about itself. It tries again after a failure, since the machine may be short of
// processes or memory.
Answer question_ask(Strings argv);
// It could not start, was killed or timed out, so its output tells nothing about the compiler.
bool question_was_interrupted(Answer answer);
// In words: "`/x/nvcc --version` failed (exit code 1)".
const char *question_failure(Strings argv, Answer answer);
