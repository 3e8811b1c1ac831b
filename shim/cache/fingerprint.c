// What a cache cannot see for itself: the shim's settings, the toolkit behind it, and the variables
// that nvcc reads. No path goes in where it can be helped, so that machines share results.
#include "base/embedded.h"
#include "cache/parts.h"
#include "facts/caller.h"
#include "facts/cmake_tree.h"
#include "os/process.h"

enum { LARGEST_SCRIPT = 256 << 10 };

// Each reaches nvcc's steps, and ccache hashes none of them.
static const char *const variables[] = {
    PREPEND_VARIABLE, APPEND_VARIABLE, "NVCC_CCBIN", "INCLUDES",  "SYSTEM_INCLUDES",
    "CUDAFE_FLAGS",   "PTXAS_FLAGS",   "NVVM_FLAGS", "OCG_FLAGS", "CL",
    "_CL_",
};

bool fingerprint_is_wanted(const Plan *plan) {
    Strings argv = plan->job.kind == CALL_PREPROCESS ? plan_argv(plan) : (Strings){0};
    if (!strings_contain(argv, "-E"))
        return false;
    // A cache that was given -E is only passing the user's own call on.
    Caller caller = caller_find();
    if (caller.pid && strings_contain(os_process_arguments(caller.pid), "-E"))
        return false;
    // sccache also preprocesses a file of its own, to tell compilers apart, and that has no -x.
    CallerKind cache = caller_cache();
    return cache == CALLER_CCACHE || (cache == CALLER_SCCACHE && strings_contain(argv, "-x"));
}

static uint64_t hash_small_file(uint64_t hash, const char *path) {
    uint64_t size = file_status(path).size;
    Buffer content = {0};
    if (size <= LARGEST_SCRIPT)
        file_read(path, LARGEST_SCRIPT, &content);
    return hash_bytes(hash_number(hash, size), buffer_text(content), content.count);
}

static uint64_t hash_toolkit(uint64_t hash, const Toolkit *toolkit) {
    hash = hash_small_file(hash_text(hash, version_text(toolkit->version)), toolkit->nvcc);
    return hash_small_file(hash, path_join(toolkit->root, "bin/nvcc.profile"));
}

// 0 when none is set.
static uint64_t hash_variables(const Plan *plan) {
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = variables_get(plan->environment, variables[i]);
        if (value && *value)
            hash = hash_text(hash_text(hash, variables[i]), value);
    }
    return hash;
}

static uint64_t fingerprint_of_all(const Plan *plan) {
    uint64_t hash = hash_text(hash_text(hash_variables(plan), SHIM_VERSION), embedded_rules_ini);
    hash = hash_number(hash_toolkit(hash, &plan->toolkit), settings_fingerprint(plan->settings));
    // The arguments hold what the rules made of this machine, such as its GPU. The output is one
    // of the cache's temporary files.
    Strings arguments = strings_after(plan_argv(plan), 1);
    VEC_EACH (argument, &arguments)
        if (!strings_contain(plan->job.outputs, *argument))
            hash = hash_text(hash, *argument);
    // ccache stores the depfile, which will name these.
    VEC_EACH (file, &plan->settings->files)
        hash = hash_text(hash, *file);
    // A hit would pass a tree of mixed toolkits by, since only a compile is refused.
    return hash_text(hash, cmake_tree_mismatch(&plan->toolkit).text);
}

// In its direct mode ccache answers without calling the shim at all, as long as the files that the
// preprocessor named are unchanged. Naming one that does not exist makes it ask every time.
void fingerprint_append(const Plan *plan) {
    bool is_for_ccache = caller_cache() == CALLER_CCACHE;
    const char *form = is_for_ccache ? "# 1" : "#pragma nvcc_shim";
    const char *text = text_format("\n%s \"/nvcc-shim-fingerprint/%016" PRIx64 "\"\n", form,
                                   fingerprint_of_all(plan));
    bool written = plan->job.outputs.count
                       ? !file_write(plan->job.outputs.items[0], OPEN_APPEND, 0, text)
                       : file_write_at(FILE_STDOUT, text, strlen(text), -1);
    // Failing here makes the cache run the compile and store nothing.
    if (!written)
        message_fatal("cannot add the fingerprint to the preprocessor's output");
    if (is_for_ccache)
        front_note_fingerprint(plan);
}

uint64_t fingerprint_of_unseen(const Plan *plan) {
    uint64_t hash = hash_variables(plan);
    if (plan->toolkit.is_script)
        hash = hash_toolkit(hash, &plan->toolkit);
    if (plan->has_stub_work)
        hash = hash_number(hash_text(hash, "stubs left to nvcc-shim " SHIM_VERSION),
                           plan->settings->stub_mode);
    return hash;
}
