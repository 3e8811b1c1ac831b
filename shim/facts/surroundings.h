// What a rule may ask about files and variables. A test can give it other answers.
#pragma once

#include "os/os.h"

typedef struct {
    const char *(*variable)(const char *name);
    const char *(*working_folder)(void);
    bool (*is_file)(const char *path);
    bool (*is_writable_folder)(const char *path);
    const char *(*real_path)(const char *path);
    int (*read)(const char *path, size_t limit, Buffer *content);
    // The private folder under this root, or NULL when it cannot be had.
    const char *(*state_folder)(const char *root);
} Surroundings;

extern const Surroundings real_surroundings;
