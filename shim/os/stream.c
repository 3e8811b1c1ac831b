#include "os/stream.h"

#include "os/file.h"

void stream_deliver(const Launch *launch, Child *child, int stream, const char *bytes,
                    size_t size) {
    Stream mode = stream == FILE_STDOUT ? launch->output : launch->errors;
    Buffer *kept = stream == FILE_STDOUT ? &child->output : &child->errors;
    if (mode == RELAY || (mode == HOLD && !launch->hold(child->pid, stream, bytes, size)))
        file_write_at(stream, bytes, size, -1);
    if (mode == CAPTURE || kept->count < STREAM_KEPT)
        buffer_add(kept, bytes, size);
}
