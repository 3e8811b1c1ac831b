// What the CMake build tree around a call was configured with.
#pragma once

#include "facts/toolkit.h"

typedef struct CMakeTree {
    const char *folder;
    const char *untrusted; // a file of it that others can write, or NULL
    const char *made_in;   // where CMake wrote it: elsewhere for a download, NULL for another's
    const char *compiler;  // CMAKE_CUDA_COMPILER, or NULL
    const char *launcher;  // CMAKE_CUDA_COMPILER_LAUNCHER, or NULL
    const char *root;      // the toolkit of its CUDA language, or else of FindCUDA; may be NULL
    Version version;       // of that toolkit's nvcc
    const char *runtime;   // the CUDA runtime library that find_package found, or NULL
} CMakeTree;

// NULL outside a tree, and while CMake is still identifying the compiler.
const CMakeTree *cmake_tree_find(const char *working_folder);

// The value of NAME:TYPE=VALUE in a CMakeCache.txt, and of set(NAME "VALUE") in a script.
// NULL when it is missing, empty or was not found.
const char *cmake_tree_cache_value(const char *text, const char *name);
const char *cmake_tree_script_value(const char *text, const char *name);

typedef struct {
    const char *text; // NULL when the toolkits agree
    bool is_error;    // the link would be wrong, so a compile of CMake's own is refused
} Mismatch;

// Compares the toolkit with what its build tree was configured with.
Mismatch cmake_tree_mismatch(const Toolkit *toolkit);
