// Inside os/: what becomes of a block that a child has written, on every platform.
#pragma once

#include "os/child.h"

// `stream` is FILE_STDOUT or FILE_STDERR.
void stream_deliver(const Launch *launch, Child *child, int stream, const char *bytes, size_t size);
