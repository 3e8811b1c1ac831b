// Tells the launcher form, `[cache] /path/nvcc ARGS`, from nvcc's own arguments.
#include "facts/caller.h"
#include "facts/programs.h"
#include "facts/toolkit.h"

// nvcc-12.8 and nvcc_wrapper.sh are compilers. nvcc_test.cu is not, even when it is executable.
static bool names_nvcc(const char *argument) {
    const char *name = program_name(argument);
    if (argument[0] == '-' || !strstr(name, "nvcc"))
        return false;
    if (text_equal(name, "nvcc") || text_equal(name, "nvcc-shim"))
        return true;
    const char *extension = path_extension(name);
    bool suits = !extension[strspn(extension, ".0123456789")] ||
                 words_match(extension, ".sh .py .real .orig");
    return suits && program_find(argument);
}

// The cache that a link such as /usr/lib/ccache/nvcc stands for, or NULL.
static const char *cache_behind_link(const char *path) {
    const char *target = file_link_target(path);
    return target && program_is_cache(target) ? file_real_path(path) : NULL;
}

// sccache takes nvcc's path for a second input, and runs such a call uncached.
static const char *sccache_in_front(void) {
    Caller parent = caller_find_parent();
    return parent.kind == CALLER_SCCACHE ? parent.program : NULL;
}

Invocation invocation_read(Strings arguments, const Settings *settings) {
    if (strings_contain(arguments, SHIM_QUESTION)) {
        puts(SHIM_ANSWER);
        exit(0);
    }
    Invocation invocation = {.callback = handoff_receive()};
    if (invocation.callback.is_planned) {
        bool names_program = arguments.count && os_is_program(arguments.items[0]);
        invocation.nvcc = names_program ? arguments.items[0] : NULL;
        for (size_t i = names_program; i < arguments.count; i++)
            if (!text_starts_with(arguments.items[i], CACHE_KEY_OPTION))
                strings_push(&invocation.arguments, arguments.items[i]);
        return invocation;
    }
    invocation.cache = settings->launcher;
    size_t taken = 0;
    if (arguments.count && arguments.items[0][0] != '-' && program_is_cache(arguments.items[0]))
        invocation.cache = arguments.items[taken++];
    if (taken < arguments.count && names_nvcc(arguments.items[taken])) {
        invocation.nvcc = arguments.items[taken++];
        if (!invocation.cache)
            invocation.cache = cache_behind_link(invocation.nvcc);
        if (!invocation.cache)
            invocation.cache = sccache_in_front();
    }
    invocation.arguments = strings_after(arguments, taken);
    return invocation;
}
