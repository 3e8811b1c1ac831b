// Making the folder that os_is_private_folder accepts.
#pragma once

#include <stdbool.h>

// As folder_make, but a new folder is this user's alone, whatever its parent allows. On Linux, the
// user's own folder is made private again if others were let in, and what they left is removed.
bool os_make_private_folder(const char *path);
