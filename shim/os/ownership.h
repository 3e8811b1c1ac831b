// Whether a file that was found by walking up is part of the project, or may be a stranger's.
#pragma once

typedef enum {
    OWNERSHIP_PROJECT,     // whoever can write it can change the project's other files too
    OWNERSHIP_STRANGER,    // another user put it in a shared folder
    OWNERSHIP_OPEN_TO_ALL, // other users can write it
} Ownership;

// `start` is the folder where the walk began.
Ownership os_ownership(const char *path, const char *start);
