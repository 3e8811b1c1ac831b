// The rule `arch`, which replaces the targets of a build with those of the `arch` setting.
#include "facts/gpu.h"
#include "nvcc/target.h"
#include "rules/rule.h"

static bool is_native(const char *setting) {
    return text_equal(text_lower(setting), "native");
}

static const char *place_of(const Settings *settings) {
    const IniEntry *entry = settings_entry(settings, "arch");
    return entry ? text_format("%s: arch", ini_place(entry)) : "arch";
}

const char *arch_setting_check(const Settings *settings) {
    if (!settings->arch || is_native(settings->arch))
        return NULL;
    Targets targets = {0};
    const char *error = targets_from_list(settings->arch, &targets);
    return error ? text_format("%s: %s", place_of(settings), error) : NULL;
}

// Code that the build compiles for sm_90a needs that target's features, also on the GPU at hand.
static Targets native_targets(Call *call, Targets own) {
    Strings names = {0};
    const char *problem = gpu_native_architectures(call->settings, call->toolkit, &names);
    if (problem)
        call_fail(call, "%s: native needs a GPU, but %s; name an architecture instead, such as 86",
                  place_of(call->settings), problem);
    Targets targets = {0};
    VEC_EACH (name, &names) {
        Architecture gpu = architecture_read(*name);
        VEC_EACH (target, &own)
            if (target->code.number == gpu.number && target->code.suffix)
                gpu.suffix = target->code.suffix;
        targets_add(&targets, (Target){gpu, CODE_SASS, gpu});
    }
    return targets;
}

static void add_kind(Targets *targets, Targets architectures, CodeKind kind) {
    VEC_EACH (target, &architectures)
        targets_add(targets, (Target){target->from, kind, target->code});
}

static Strings one_arch_flag(Targets targets) {
    return STRINGS(text_format("-arch=sm_%s", architecture_text(targets.items[0].code)));
}

// While it compiles, nvcc takes -dlto only beside -arch. For several targets it wants code=lto_NN.
static Strings flags_beside_dlto(Call *call, Targets wanted) {
    if (targets_count_passes(wanted) == 1)
        return one_arch_flag(wanted);
    OptionId phase = job_phase(call->command);
    if (phase == OPT_LINK || phase == OPT_DEVICE_LINK)
        call_fail(call,
                  "%s: nvcc can compile and link with -dlto for one architecture only; name one",
                  place_of(call->settings));
    command_remove_all(call->command, OPT_DLINK_TIME_OPT);
    command_remove_all(call->command, OPT_LTO);
    Targets targets = {0};
    add_kind(&targets, wanted, CODE_LTO);
    add_kind(&targets, wanted, CODE_PTX);
    return targets_flags(targets);
}

static Strings flags_for(Call *call, Targets wanted, Targets own) {
    const Command *command = call->command;
    if (!job_makes_host_code(command) && job_phase(command) != OPT_FATBIN)
        return one_arch_flag(wanted); // the output holds one image
    if (!job_sources(command).count)
        return targets_flags(wanted);
    if (job_uses_device_lto(command))
        return flags_beside_dlto(call, wanted);
    Targets targets = {0};
    VEC_EACH (target, &wanted)
        targets_add(&targets, *target);
    VEC_EACH (target, &own)
        if (target->kind == CODE_LTO)
            add_kind(&targets, wanted, CODE_LTO);
    return targets_flags(targets);
}

void replace_targets(Call *call) {
    const char *setting = call->settings->arch;
    if (!setting || job_kind(call->command) == CALL_QUERY)
        return;
    Targets own = command_targets(call->command, (Strings){0});
    Targets wanted = {0};
    if (is_native(setting))
        wanted = native_targets(call, own);
    else
        targets_from_list(setting, &wanted);
    if (!wanted.count)
        return;
    Strings flags = flags_for(call, wanted, own);
    Strings removed = {0};
    VEC_EACH (argument, &call->command->arguments) {
        if (!option_names_targets(argument->id))
            continue;
        command_replace(call->command, argument, removed.count ? (Strings){0} : flags);
        strings_push(&removed, argument_text(argument));
    }
    if (!removed.count)
        command_append(call->command, flags);
    call_report(call, "arch = %s gives %s in place of %s", setting, text_join(flags, " "),
                removed.count ? text_join(removed, " ") : "nvcc's default target");
}
