// Keeps a CMake build from linking one toolkit's objects with another's runtime.
#include <string.h>

#include "facts/caller.h"
#include "facts/cmake_tree.h"
#include "rules/rule.h"

// A call that only happens to be made inside a build tree is not CMake's to link.
static bool is_for_cmake(const Command *command) {
    Strings outputs = command_has(command, OPT_DRYRUN) ? (Strings){0} : job_outputs(command);
    VEC_EACH (output, &outputs)
        if (strstr(*output, "CMakeFiles"))
            return true;
    return false;
}

// With sccache in front, the dry run is the shim's only part in a compile.
static bool builds(const Command *command) {
    if (command_has(command, OPT_DRYRUN))
        return caller_find().kind == CALLER_SCCACHE;
    return job_kind(command) == CALL_COMPILE || job_kind(command) == CALL_LINK;
}

void check_mixed_toolkits(Call *call) {
    Mixture mixture = mixed_find(call->toolkit);
    if (!mixture.text || !builds(call->command))
        return;
    if (mixture.is_grave && is_for_cmake(call->command))
        call_fail(call, "%s. NVCC_SHIM_DISABLE=%s builds it as it is", mixture.text,
                  call->rule->name);
    call_report(call, "%s", mixture.text);
    strings_push(&call->warnings, mixture.text);
}
