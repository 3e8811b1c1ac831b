// Targets that a project names for files which the shim may not have been asked to compile yet.
#pragma once

#include "base/vec.h"

typedef struct {
    const char *path; // the file that says so
    Strings codes;
} Mention;

typedef VEC(Mention) Mentions;

// The top of the build that a compile in this folder is part of.
const char *mentions_project_root(const char *folder);

// From the build's own files, and from names such as gemm_sm90.cu beside gemm_sm80.cu. A place
// counts only when it also names one of `own_codes`: otherwise the targets come from elsewhere.
Mentions mentions_find(const char *root, const char *folder, const char *source, Strings own_codes);
