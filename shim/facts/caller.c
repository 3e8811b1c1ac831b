#include "facts/caller.h"

#include "facts/programs.h"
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

// A call asks many times, and most ancestors are no caller. That answer is kept.
static Caller caller_at(size_t wrappers) {
    static bool is_other[MOST_WRAPPERS + 1];
    int pid = os_ancestor(1 + wrappers).pid;
    const char *program = is_other[wrappers] ? NULL : os_process_program(pid);
    CallerKind kind = program ? kind_of(pid, program) : CALLER_OTHER;
    is_other[wrappers] = kind == CALLER_OTHER;
    return is_other[wrappers] ? (Caller){0} : (Caller){kind, pid, program};
}

Caller caller_find(void) {
    Caller caller = {0};
    for (size_t wrappers = 0; wrappers <= MOST_WRAPPERS && !caller.pid; wrappers++)
        caller = caller_at(wrappers);
    return caller;
}

Caller caller_find_parent(void) {
    return caller_at(0);
}

CallerKind caller_cache(void) {
    CallerKind kind = caller_find().kind;
    // A copy of ccache can bear the compiler's name. Only ccache sets both of these variables.
    if (kind == CALLER_OTHER && env_get("UNCACHED_ERR_FD") && env_get("CCACHE_DISABLE"))
        return CALLER_CCACHE;
    return kind == CALLER_SHIM ? CALLER_OTHER : kind;
}
