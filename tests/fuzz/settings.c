// Settings, as a file and as one variable: NAME, a line break, then the value.
#include <string.h>

#include "base/arena.h"
#include "settings/parts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ArenaMark mark = arena_mark();
    char *text = text_copy((const char *)data, size);
    Settings settings = {.use = FOR_INSPECTION, .project_file = size % 2 ? "/p/x.ini" : NULL};
    layer_add_text(&settings, text, size, "/p/x.ini");
    char *value = strchr(text, '\n');
    if (value) {
        *value++ = '\0';
        layer_add_variable(&settings, text_format("NVCC_SHIM_%s", text), value);
    }
    settings_fingerprint(&settings);
    arena_release(mark);
    return 0;
}
