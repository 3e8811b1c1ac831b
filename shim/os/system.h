// The platform, its folders, and who owns what.
#pragma once

#include <stdbool.h>

#include "base/vec.h"

typedef enum { PLATFORM_LINUX, PLATFORM_WINDOWS } Platform;

extern const Platform os_platform;

// The first call in main. Returns the arguments after the program's name, in UTF-8.
Strings os_start(int argc, char **argv);

// The user's folders for settings and for caches, or NULL when the user has no home. Root's
// caches never go in another user's home.
const char *os_config_folder(void);
const char *os_cache_folder(void);
// On this machine's own disk or in its memory, and the same for all of the user's logins.
const char *os_local_folder(void);
// More folders of that kind, for when the first is of no use.
Strings os_spare_local_folders(void);
// Where nvcc puts its intermediate files.
const char *os_temporary_folder(void);

// A name for this user's folder inside one that others may share.
const char *os_user_folder_name(void);
// A real folder, not a link, that only this user can write.
bool os_is_private_folder(const char *path);
// As file_open, but fails unless it is a regular file, not a link, that only this user can write.
int os_open_private(const char *path, int flags);
// Lets nobody else write a file of this user's. False when that cannot be done.
bool os_make_private_file(const char *path);
// The open file belongs to this user or the administrator, and others cannot write it.
bool os_is_trusted(int file);

bool os_is_program(const char *path);
bool os_is_terminal(int file);
bool os_is_open(int file);
// For writing to the user, wherever the standard streams lead. Negative when there is no terminal.
int os_open_terminal(void);

// Seconds by which this process's monotonic clock is ahead of the machine's, in a time namespace.
double os_clock_offset(void);
