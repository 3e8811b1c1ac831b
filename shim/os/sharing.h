// What separate shims use to work together, with no daemon.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A file has any number of numbered locks, apart from its content. The kernel frees them when the
// file is closed or the process dies. Children do not inherit them.
typedef enum { LOCK_TAKEN, LOCK_BUSY, LOCK_UNSUPPORTED } LockResult;

LockResult os_try_lock(int file, uint32_t number);
void os_unlock(int file, uint32_t number);
bool os_is_locked_by_other(int file, uint32_t number);

// A bell wakes the one process that listens to it from os_wait. Its path is in a private folder.
typedef struct Bell Bell;

Bell *os_bell_listen(const char *path); // NULL when there can be none
void os_bell_close(Bell *bell);
void os_bell_ring(const char *path);

// A file with no name, gone with this process, that its descendants can open and append to.
// Returns a descriptor and sets the path for them, or returns a negative number.
int os_scratch_file(const char **path);
// A path by which descendants can open one of this process's descriptors, or NULL.
const char *os_descriptor_path(int file);
