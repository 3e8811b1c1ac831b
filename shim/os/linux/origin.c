#include "os/origin.h"

#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process_table.h"

enum { DEEPEST = 64 };

#define MAKES "make", "gmake"
#define SHELLS "sh", "bash", "dash", "zsh", "fish", "busybox"

static const char *name_of(int pid) {
    const char *program = os_process_program(pid);
    return program ? path_name(program) : "";
}

static const char *folder_of(int pid) {
    return file_link_target(text_format("/proc/%d/cwd", pid));
}

OuterBuild os_outer_build(void) {
    int outermost = 0;
    int pid = os_own_process();
    for (int depth = 0; depth < DEEPEST && (pid = os_process_parent(pid)); depth++) {
        const char *name = name_of(pid);
        if (strings_contain(STRINGS(MAKES, "ninja", "ninja-build", "samu"), name))
            outermost = pid;
        else if (!strings_contain(STRINGS(SHELLS, "cmake", "ccache", "nvcc", "nvcc-shim"), name))
            break;
    }
    return outermost ? (OuterBuild){os_process_identity(outermost), folder_of(outermost)}
                     : (OuterBuild){0};
}

static const char *variable_of(int pid, const char *name) {
    Strings variables = os_process_environment(pid);
    const char *start = text_format("%s=", name);
    VEC_EACH (variable, &variables)
        if (text_starts_with(*variable, start))
            return text_after(*variable, start);
    return NULL;
}

const char *os_variable_folder(const char *name) {
    if (!os_process_identity(os_own_process()))
        return NULL;
    int first = 0;
    int giver = os_process_parent(os_own_process());
    for (int depth = 0; depth < DEEPEST && text_equal(variable_of(giver, name), env_get(name));
         depth++) {
        first = giver;
        giver = os_process_parent(giver);
    }
    if (strings_contain(STRINGS(MAKES), name_of(giver)))
        return folder_of(giver);
    if (!first)
        return env_working_folder();
    // The command may have changed folder since, as `make -C` does. Only a shell keeps PWD true.
    const char *typed_in =
        strings_contain(STRINGS(SHELLS), name_of(giver)) ? variable_of(first, "PWD") : NULL;
    return typed_in && path_is_absolute(typed_in) ? typed_in : folder_of(first);
}
