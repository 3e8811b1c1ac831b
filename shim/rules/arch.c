// The `arch` setting.
#include "parse/target.h"
#include "rules/core.h"

static bool is_native(const char *setting) {
    return text_equal(text_lower(setting), "native");
}

const char *arch_setting_check(const Settings *settings) {
    if (!settings->arch || is_native(settings->arch))
        return NULL;
    Targets targets = {0};
    const char *error = targets_from_list(settings->arch, &targets);
    return error ? text_format("the arch setting: %s", error) : NULL;
}

static Targets wanted_targets(Call *call) {
    Targets targets = {0};
    const char *list = call->settings->arch;
    if (is_native(list)) {
        call_fail(call, "the arch setting is native, but no GPU is visible; name an architecture, "
                        "as in NVCC_SHIM_ARCH=86");
        return targets;
    }
    targets_from_list(list, &targets);
    return targets;
}

static bool names_target(const Argument *argument) {
    return argument_is(argument, OPT_GPU_ARCHITECTURE) || argument_is(argument, OPT_GPU_CODE) ||
           argument_is(argument, OPT_GENERATE_CODE);
}

static Strings target_flags(Call *call, Targets targets) {
    Strings flags = {0};
    VEC_EACH (target, &targets)
        strings_push(&flags, text_format("-gencode=%s", target_gencode(*target)));
    (void)call;
    return flags;
}

void replace_targets(Call *call) {
    if (!call->settings->arch)
        return;
    Strings flags = target_flags(call, wanted_targets(call));
    Strings removed = {0};
    VEC_EACH (argument, &call->command->arguments) {
        if (!names_target(argument))
            continue;
        command_replace(call->command, argument, removed.count ? (Strings){0} : flags);
        strings_push(&removed, argument_text(argument));
    }
    if (!removed.count)
        command_append(call->command, flags);
    call_report(call, "arch = %s gives %s in place of %s", call->settings->arch,
                text_join(flags, " "),
                removed.count ? text_join(removed, " ") : "nvcc's default target");
}
