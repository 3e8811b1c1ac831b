// --exec: runs a build with the shim wherever a build system looks for nvcc.
#include <inttypes.h>
#include <string.h>

#include "base/arena.h"
#include "base/env.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/message.h"
#include "base/path.h"
#include "base/state.h"
#include "clients/overlay.h"
#include "commands.h"
#include "os/child.h"
#include "rules/rules.h"
#include "schedule/schedule.h"
#include "toolkit/cmake_tree.h"
#include "toolkit/pin.h"
#include "toolkit/places.h"

// The overlay's bin would not do for PATH: a toolkit in /usr or in a conda environment shares that
// folder with python, gcc and the rest, which must not change places.
#define FRONT "nvcc-only"

enum { NOT_RUN = 127 };

// The variables that name the compiler itself.
static const char *const compiler_variables[] = {"CUDACXX", "NVCC", "CUDA_NVCC_EXECUTABLE",
                                                 "PYTORCH_NVCC"};

static bool is_set(const char *name) {
    const char *value = env_get(name);
    return value && *value;
}

// A value such as "ccache /x/nvcc -ccbin g++", in its parts. `nvcc` is NULL for another compiler.
typedef struct {
    const char *before;
    const char *nvcc;
    const char *after;
} CompilerValue;

static CompilerValue read_compiler(const char *variable) {
    const char *value = is_set(variable) ? env_get(variable) : "nvcc";
    const char *flags = strstr(value, " -");
    const char *program = flags ? text_copy(value, (size_t)(flags - value)) : value;
    const char *space = strchr(program, ' ');
    size_t cache = space && places_is_cache(text_copy(program, (size_t)(space - program)))
                       ? (size_t)(space - program) + 1
                       : 0;
    program = text_trim(program + cache);
    bool is_nvcc = strstr(places_program_name(os_platform, program), "nvcc");
    return (CompilerValue){text_copy(value, cache), is_nvcc ? program : NULL, flags ? flags : ""};
}

// The build would have used the nvcc that such a variable names, so the shim does.
static const char *nvcc_of_build(const Settings *settings) {
    for (size_t i = 0; i < COUNT_OF(compiler_variables) && !settings->nvcc; i++) {
        const char *nvcc = read_compiler(compiler_variables[i]).nvcc;
        if (nvcc && is_set(compiler_variables[i]))
            return nvcc;
    }
    return NULL;
}

// Build trees remember the compiler's path, so it is the same on every run.
static const char *make_overlay(const Settings *settings, const Toolkit *toolkit) {
    const char *name = text_format("overlay-%016" PRIx64, hash_text(0, toolkit->nvcc));
    const char *roots[] = {settings->state_dir, settings->ledger_dir};
    const char *error = "there is no private folder to keep it in; set NVCC_SHIM_STATE_DIR";
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        const char *state = state_folder(roots[i]);
        if (state && !(error = overlay_make(toolkit, path_join(state, name), FRONT)))
            return path_join(state, name);
    }
    message_warning("running the build without the shim, since its overlay cannot be made: %s",
                    error);
    return NULL;
}

static void point_at_overlay(const Toolkit *toolkit, const char *overlay) {
    bool on_windows = os_platform == PLATFORM_WINDOWS;
    const char *nvcc = path_join(path_join(overlay, "bin"), on_windows ? "nvcc.exe" : "nvcc");
    for (size_t i = 0; i < COUNT_OF(compiler_variables); i++) {
        const char *name = compiler_variables[i];
        CompilerValue value = read_compiler(name);
        // PyTorch follows CUDA_HOME, and would drop its ccache on seeing this one.
        if (value.nvcc && (is_set(name) || !text_equal(name, "PYTORCH_NVCC")))
            env_set(name, text_format("%s%s%s", value.before, nvcc, value.after));
    }
    env_set("CUDA_HOME", overlay);
    env_set("CUDA_PATH", overlay);
    // Libraries are found in the real toolkit, so that programs do not depend on the overlay.
    if (!is_set("CUDAToolkit_ROOT"))
        env_set("CUDAToolkit_ROOT", toolkit->root);
    // MSBuild reads its properties from the environment too.
    if (on_windows)
        env_set("CudaToolkitNvccPath", nvcc);

    // Meson runs nvlink from PATH.
    Strings path = STRINGS(path_join(overlay, FRONT));
    if (is_set("PATH"))
        strings_push(&path, env_get("PATH"));
    strings_push(&path, path_join(toolkit->root, "bin"));
    env_set_paths("PATH", path);
}

static bool gives_jobs(Strings words) {
    VEC_EACH (word, &words)
        if (text_starts_with(*word, "-j") || text_starts_with(*word, "--jobs") ||
            text_starts_with(*word, "--parallel") || text_starts_with(*word, "MAX_JOBS="))
            return true;
    return false;
}

// A count given in any one way is the user's wish for the whole build.
static void advise_jobs(const Settings *settings, Strings command) {
    const char *make_flags = is_set("MAKEFLAGS") ? env_get("MAKEFLAGS") : "";
    if (is_set("MAX_JOBS") || is_set("CMAKE_BUILD_PARALLEL_LEVEL") || *make_flags == 'j' ||
        gives_jobs(text_split(text_format("%s %s", make_flags, text_join(command, " ")), " \t")))
        return;
    const char *jobs = text_format("%" PRIu32, schedule_advised_jobs(settings));
    env_set("MAX_JOBS", jobs);
    env_set("CMAKE_BUILD_PARALLEL_LEVEL", jobs);
    // Variables follow a "--" there, and nmake reads MAKEFLAGS too but knows no -j.
    const char *variables = strstr(make_flags, "-- ");
    size_t split = variables ? (size_t)(variables - make_flags) : strlen(make_flags);
    if (os_platform != PLATFORM_WINDOWS)
        env_set("MAKEFLAGS", text_trim(text_format("%.*s -j%s %s", (int)split, make_flags, jobs,
                                                   make_flags + split)));
}

// CMake keeps the compiler that it found first, whatever the environment says later.
static const CMakeTree *tree_without_shim(Strings command) {
    const char *given = ".";
    VEC_EACH (word, &command)
        if (word != command.items && strings_contain(STRINGS("--build", "-B", "-C"), word[-1]))
            given = *word;
    const char *folder = file_real_path(given);
    const CMakeTree *tree = folder ? cmake_tree_find(folder) : NULL;
    if (!tree || !tree->compiler || (tree->launcher && strstr(tree->launcher, "nvcc-shim")) ||
        strings_contain(command, "--fresh"))
        return NULL;
    const char *compiler = file_real_path(tree->compiler);
    bool is_real = compiler && !pin_read(compiler) &&
                   file_is_regular(path_join(path_parent(compiler), "nvcc.profile"));
    return is_real ? tree : NULL;
}

int exec_command(Strings arguments) {
    if (arguments.count && text_equal(arguments.items[0], "--"))
        arguments = strings_after(arguments, 1);
    if (!arguments.count)
        message_fatal("usage: nvcc-shim --exec COMMAND...");
    Settings settings;
    Toolkit toolkit;
    message_fatal_if(settings_load(FOR_BUILD, &settings));
    message_fatal_if(rules_check(&settings));
    message_fatal_if(toolkit_find(&settings, nvcc_of_build(&settings), &toolkit));

    const char *overlay = make_overlay(&settings, &toolkit);
    if (overlay)
        point_at_overlay(&toolkit, overlay);
    const CMakeTree *tree = tree_without_shim(arguments);
    if (tree)
        message_warning("%s was configured with %s itself, and CMake keeps that; configure a new "
                        "tree, or add -DCMAKE_CUDA_COMPILER_LAUNCHER=%s",
                        tree->folder, tree->compiler, env_own_path());
    // More jobs are safe only where the shim holds them back.
    if (overlay && !tree)
        advise_jobs(&settings, arguments);
    message_error("cannot run %s: %s", arguments.items[0], uv_strerror(os_exec(arguments)));
    return NOT_RUN;
}
