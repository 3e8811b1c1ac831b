// Files, through libuv, so that paths are UTF-8 on every platform. Errors are libuv's negative
// codes, which uv_strerror names.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

#include "base/text.h"

enum { FILE_STDIN, FILE_STDOUT, FILE_STDERR };

// A descriptor, or an error. Flags are UV_FS_O_*.
int file_open(const char *path, int flags, int mode);
void file_close(int file);
// One read. An offset of -1 means the current position. Returns the bytes read, or an error.
int64_t file_read_at(int file, void *bytes, size_t size, int64_t offset);
bool file_write_at(int file, const void *bytes, size_t size, int64_t offset);
uint64_t file_size(int file); // 0 after an error
// Reads to the end. More than `limit` bytes is UV_EFBIG.
int file_read_rest(int file, size_t limit, Buffer *content);

int file_read(const char *path, size_t limit, Buffer *content);
// One read from the start. Returns the bytes read, which are 0 after an error.
size_t file_read_start(const char *path, void *bytes, size_t size);
// Writes beside the file and renames, so that a reader sees the old content or the new.
int file_replace(const char *path, const void *bytes, size_t size, int mode);
int file_rename(const char *from, const char *to);
void file_remove(const char *path);

// Follows links. False when there is no such file.
bool file_status(const char *path, uv_stat_t *status);
bool file_is_regular(const char *path);
bool file_is_folder(const char *path);
// Changes when the file is written or replaced. 0 when there is no such file.
uint64_t file_stamp(const char *path);
// Absolute, with links resolved. NULL when there is no such file.
const char *file_real_path(const char *path);
// What a link holds. NULL for anything else.
const char *file_link_target(const char *path);

// Makes the missing parents too. True when the folder exists afterwards.
bool folder_make(const char *path, int mode);
Strings folder_list(const char *path); // names, sorted
// Never follows a link.
void folder_remove(const char *path);
