// One of a child's streams, as the shim reads it: a pipe with one read always under way.
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "os/child.h"

// It must not move while it is open.
typedef struct {
    HANDLE reader; // NULL when inherited or finished
    OVERLAPPED reading;
    char block[16384];
    Launch launch;
    Child *child;
    int stream; // FILE_STDOUT or FILE_STDERR
} Tap;

// Returns the end for the child, or NULL when the stream is to be inherited.
HANDLE tap_open(Tap *tap, const Launch *launch, Child *child, int stream);
// Takes one block. Call it when `reading.hEvent` is set.
void tap_read(Tap *tap);
// Takes what is in the pipe now, and closes it. A server may hold the other end open for good.
void tap_finish(Tap *tap);
