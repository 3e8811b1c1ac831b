// What the fuzzers of command lines share: a plan for each platform, and its invariants.
#pragma once

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/env.h"
#include "explain/paste.h"
#include "plan/plan.h"

// Relative paths in the input lead into an empty folder.
static inline Settings planning_settings(void) {
    static char folder[] = "/tmp/shim-fuzz-XXXXXX";
    static bool is_ready;
    if (!is_ready && (!mkdtemp(folder) || chdir(folder) != 0))
        abort();
    is_ready = true;
    env_set("NVCC_SHIM_STATE_DIR", folder);
    Settings settings;
    if (settings_load(FOR_INSPECTION, &settings))
        abort();
    return settings;
}

// The fuzzer must not have the shim wait on a terminal or read a device.
static inline bool planning_is_safe(const char *text) {
    return !strstr(text, "dev") && !strstr(text, "proc") && !strstr(text, "sys/");
}

static inline void planning_check(const Settings *settings, Strings arguments, Platform platform,
                                  Version cuda) {
    Toolkit toolkit = toolkit_assume(cuda);
    Host host = {.kind = platform == PLATFORM_WINDOWS ? HOST_MSVC : HOST_GCC,
                 .version = {19, 39, 0}};
    const char *prepended = env_get("NVCC_PREPEND_FLAGS");
    Plan plan;
    if (plan_explain(settings, &toolkit, (Invocation){.arguments = arguments},
                     (Assumptions){platform, &host}, &plan))
        return;
    // With no rule named, nothing may have changed.
    Strings planned = strings_after(plan.argv, 1);
    if (!plan.changes.count && !prepended &&
        !text_equal(text_join(planned, "\1"), text_join(arguments, "\1")))
        abort();
    paste_command(plan.environment, plan.argv, platform);
    plan_argv_with_threads(&plan, 2);
}
