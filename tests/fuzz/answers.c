// What nvcc, host compilers and CMake write, and the paths that users type.
#include "base/arena.h"
#include "facts/cmake_tree.h"
#include "facts/host.h"
#include "facts/programs.h"
#include "facts/toolkit.h"
#include "nvcc/depfile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ArenaMark mark = arena_mark();
    const char *text = text_copy((const char *)data, size);
    facts_read_version(text);
    facts_read_architectures(text);
    host_read_gnu(text, text);
    host_read_msvc(text);
    cmake_tree_cache_value(text, "A");
    cmake_tree_script_value(text, "A");
    depfile_inputs(depfile_with(text, STRINGS("/a b.ini", text)));
    for (Platform platform = PLATFORM_LINUX; platform <= PLATFORM_WINDOWS; platform++) {
        places_of_nvcc(platform, text);
        places_on_path(platform, text, "nvcc");
        program_name_of(platform, text);
    }
    places_newest_first(text_split(text, "\n"), "cuda_path_v?*_?*");
    arena_release(mark);
    return 0;
}
