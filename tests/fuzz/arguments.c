// Each line of the input is an argument.
#include "fuzz/planning.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ArenaMark mark = arena_mark();
    Settings settings = planning_settings();
    const char *text = text_copy((const char *)data, size);
    if (planning_is_safe(text)) {
        Strings arguments = text_split(text, "\n");
        planning_check(&settings, arguments, PLATFORM_LINUX, (Version){12, 0, 0});
        planning_check(&settings, arguments, PLATFORM_WINDOWS, (Version){13, 2, 0});
        settings.arch = "8.0;9.0a+PTX";
        planning_check(&settings, arguments, PLATFORM_LINUX, (Version){13, 2, 0});
    }
    arena_release(mark);
    return 0;
}
