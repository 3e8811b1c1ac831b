// Making the folder that os_is_private_folder accepts.
#pragma once

#include <stdbool.h>

// As folder_make, but a new folder is this user's alone, whatever its parent allows.
bool os_make_private_folder(const char *path);
