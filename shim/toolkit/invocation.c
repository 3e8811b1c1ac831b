// Tells the launcher form, `[cache] /path/nvcc ARGS`, from nvcc's own arguments.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/env.h"
#include "base/file.h"
#include "base/path.h"
#include "toolkit/callback.h"
#include "toolkit/caller.h"
#include "toolkit/facts.h"
#include "toolkit/places.h"

// nvcc-12.8 and nvcc_wrapper.sh are compilers. nvcc_test.cu is not, even when it is executable.
static bool names_nvcc(const char *argument) {
    const char *name = places_program_name(os_platform, argument);
    if (argument[0] == '-' || !strstr(name, "nvcc"))
        return false;
    if (text_equal(name, "nvcc") || text_equal(name, "nvcc-shim"))
        return true;
    const char *extension = path_extension(name);
    bool suits = !extension[strspn(extension, ".0123456789")] ||
                 strings_contain(STRINGS(".sh", ".py", ".real", ".orig"), extension);
    return suits && places_find_program(argument);
}

// The cache that a link such as /usr/lib/ccache/nvcc stands for, or NULL.
static const char *cache_behind_link(const char *path) {
    const char *target = file_link_target(path);
    return target && places_is_cache(target) ? file_real_path(path) : NULL;
}

// sccache takes nvcc's path for a second input, and runs such a call uncached.
static const char *sccache_in_front(void) {
    Caller parent = caller_find_parent();
    return parent.kind == CALLER_SCCACHE ? parent.program : NULL;
}

Invocation invocation_read(Strings arguments, const Settings *settings) {
    if (strings_contain(arguments, FACTS_QUESTION)) {
        puts(FACTS_ANSWER);
        exit(0);
    }
    if (arguments.count && env_get(PLANNED_VARIABLE) && os_is_program(arguments.items[0])) {
        callback_undo();
        return (Invocation){.nvcc = arguments.items[0], .arguments = strings_after(arguments, 1)};
    }
    Invocation invocation = {.cache = settings->launcher};
    size_t taken = 0;
    if (arguments.count && arguments.items[0][0] != '-' && places_is_cache(arguments.items[0]))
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
