#include "facts/pin.h"

#include "os/file.h"
#include "os/path.h"

enum { LARGEST_PIN = 8192 };

const char *pin_read(const char *program) {
    Buffer text = {0};
    if (!program || file_read(path_join(path_parent(program), PIN_NAME), LARGEST_PIN, &text))
        return NULL;
    const char *nvcc = text_trim(buffer_text(text));
    return *nvcc ? nvcc : NULL;
}
