#include "nvcc/probe.h"

#include <string.h>

#include "base/arena.h"

// No variable marks a probe, so paths must. Each glob is tried on the working folder, the inputs
// and the output, with a slash at both ends. The first that matches decides.
static const struct {
    const char *glob;
    Probe probe;
} signs[] = {
    {"/__cmake_determine_cuda/", PROBE_IDENTITY},
    {"*/CMakeCUDACompilerId.cu/", PROBE_IDENTITY},
    {"*/CMakeFiles/*/CompilerIdCUDA/*", PROBE_IDENTITY},
    {"*/CMakeCUDACompilerABI.cu/", PROBE_CHECK},
    {"*/CMakeFiles/cmTC_*.dir/*", PROBE_CHECK},
    {"*/CMakeFiles/CMakeScratch/*", PROBE_CHECK},
    {"*/CMakeFiles/CMakeTmp/*", PROBE_CHECK},
    {"*/CMakeFiles/CheckCUDA/*", PROBE_CHECK},
    {"*/meson-private/*", PROBE_CHECK},
};

static Probe recognise_path(const char *path) {
    // A link can have thousands of inputs, nearly all without any of the signs' rare parts.
    if (!strstr(path, "CMake") && !strstr(path, "cmake") && !strstr(path, "meson-"))
        return PROBE_NONE;
    Buffer framed = {0};
    buffer_format(&framed, "/%s/", path);
    VEC_EACH (c, &framed)
        if (*c == '\\')
            *c = '/';
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (text_matches(framed.items, signs[i].glob))
            return signs[i].probe;
    return PROBE_NONE;
}

Probe probe_recognise(const Command *command, const char *working_folder) {
    Probe probe = recognise_path(working_folder);
    VEC_EACH (argument, &command->arguments) {
        bool names_file = argument->kind == ARGUMENT_INPUT || argument->id == OPT_OUTPUT_FILE;
        Probe own = names_file && argument->value ? recognise_path(argument->value) : PROBE_NONE;
        if (own && probe != PROBE_IDENTITY)
            probe = own;
    }
    return probe;
}
