// The input is in each variable that holds flags for nvcc or cl.exe.
#include "fuzz/planning.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ArenaMark mark = arena_mark();
    Settings settings = planning_settings();
    char *text = text_copy((const char *)data, size);
    // setenv would keep a copy of every value for ever, and putenv keeps none.
    Strings names = STRINGS("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CL");
    for (Platform platform = 0; platform <= PLATFORM_WINDOWS && planning_is_safe(text);
         platform++) {
        VEC_EACH (name, &names)
            putenv((char *)text_format("%s=%s", *name, text));
        planning_check(&settings, STRINGS("-c", "k.cu"), platform, (Version){12, 8, 0});
    }
    VEC_EACH (name, &names)
        env_set(*name, NULL);
    arena_release(mark);
    return 0;
}
