// The symbols of an object file. Only ELF objects are understood.
#pragma once

#include "base/base.h"

typedef struct {
    const char *symbol;    // as it is in the object
    const char *signature; // "void ns::put<int, 3>(int*)"
    const char *alias;     // set by the caller, for os_object_add_aliases
    size_t number;         // its place in the symbol table
} LocalFunction;

typedef VEC(LocalFunction) LocalFunctions;

// The C++ functions that only this object can see. None when it cannot be read.
LocalFunctions os_object_local_functions(const char *path);
// Gives each function a second symbol, named by its `alias`. That is weak, so that several objects
// may have it, and hidden, so that no library exports it. False when the object cannot be written.
bool os_object_add_aliases(const char *path, LocalFunctions functions);
