// This process's environment and surroundings, in UTF-8. Children inherit what is set here.
// Variables that one shim leaves for another start with _NVCC_SHIM_, apart from the settings.
#pragma once

#include "base/vec.h"

const char *env_get(const char *name);             // NULL when unset
void env_set(const char *name, const char *value); // NULL unsets
// Sets a list of folders, such as PATH.
void env_set_paths(const char *name, Strings folders);
// The names of the variables that start with the prefix.
Strings env_names(const char *prefix);

const char *env_working_folder(void); // "." when it has been deleted
const char *env_own_path(void);       // the running shim, or NULL
