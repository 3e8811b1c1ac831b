#include "facts/caller.h"

#include "base/text.h"
#include "facts/programs.h"
#include "os/env.h"
#include "os/process.h"

enum { MOST_WRAPPERS = 3 };

// With --exec, a shim stands above a whole build, and not above one compile.
static bool runs_build(int pid) {
    Strings arguments = os_process_arguments(pid);
    return arguments.count > 1 && text_equal(arguments.items[1], "--exec");
}

static CallerKind kind_of(int pid, const char *program) {
    // ccache allows anything after its name, such as a version.
    if (text_starts_with(program_name(program), "ccache"))
        return CALLER_CCACHE;
    if (program_is_cache(program))
        return CALLER_SCCACHE;
    return text_equal(program, env_own_path()) && !runs_build(pid) ? CALLER_SHIM : CALLER_OTHER;
}

static Caller find(size_t most_wrappers) {
    for (size_t wrappers = 0; wrappers <= most_wrappers; wrappers++) {
        int pid = os_ancestor(1 + wrappers).pid;
        const char *program = os_process_program(pid);
        if (!program)
            break;
        CallerKind kind = kind_of(pid, program);
        if (kind != CALLER_OTHER)
            return (Caller){kind, pid, program};
    }
    return (Caller){0};
}

Caller caller_find(void) {
    return find(MOST_WRAPPERS);
}

Caller caller_find_parent(void) {
    return find(0);
}

CallerKind caller_cache(void) {
    CallerKind kind = caller_find().kind;
    // A copy of ccache can bear the compiler's name. Only ccache sets both of these variables.
    if (kind == CALLER_OTHER && env_get("UNCACHED_ERR_FD") && env_get("CCACHE_DISABLE"))
        return CALLER_CCACHE;
    return kind == CALLER_SHIM ? CALLER_OTHER : kind;
}
