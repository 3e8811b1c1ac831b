// The input is an options file named f, so it can include itself.
#include "base/file.h"
#include "fuzz/planning.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ArenaMark mark = arena_mark();
    Settings settings = planning_settings();
    if (planning_is_safe(text_copy((const char *)data, size)) &&
        !file_replace("f", data, size, 0600)) {
        Strings arguments = STRINGS("-optf", "f", "-std=c++17", "-c", "k.cu");
        planning_check(&settings, arguments, PLATFORM_LINUX, (Version){12, 8, 0});
        planning_check(&settings, arguments, PLATFORM_WINDOWS, (Version){13, 2, 0});
    }
    arena_release(mark);
    return 0;
}
