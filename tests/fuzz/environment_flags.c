// The input is in each variable that holds flags for nvcc or cl.exe.
#include "fuzz/planning.h"

static void try_input(Settings *settings, const char *text, size_t size) {
    (void)size;
    Strings names = STRINGS("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CL");
    for (Platform platform = 0; platform <= PLATFORM_WINDOWS; platform++) {
        VEC_EACH (name, &names) // setenv would keep a copy of every value for ever
            putenv((char *)text_format("%s=%s", *name, text));
        planning_check(settings, STRINGS("-c", "k.cu"), platform, (Version){12, 8, 0});
    }
    VEC_EACH (name, &names)
        env_set(*name, NULL);
}
