// Takes from a call's plan the few options that decide whether its kernels can launch.
#include "base/embedded.h"
#include "nvcc/host_flags.h"
#include "smoke/run.h"

// All else is left out. Some of it, such as a sanitizer, would fail the kernel for no real fault,
// and the rest would only make one configuration look like many.
static const OptionId kept_options[] = {
    OPT_COMPILER_BINDIR, OPT_ALLOW_UNSUPPORTED_COMPILER,
    OPT_USE_LOCAL_ENV,   OPT_TARGET_DIRECTORY,
    OPT_COMPRESS_MODE,   OPT_CUDART,
};
static const char kept_host_flags[] =
    "-stdlib=* --sysroot=* --gcc-toolchain=* --gcc-install-dir=* --target=*";

static int compare_targets(const void *a, const void *b) {
    const Target *first = a;
    const Target *second = b;
    if (first->kind != second->kind)
        return first->kind == CODE_SASS ? -1 : 1;
    if (first->code.number != second->code.number)
        return COMPARE(first->code.number, second->code.number);
    return strcmp(target_gencode(*first), target_gencode(*second));
}

static Targets sorted_targets(const Plan *plan) {
    Targets given = command_targets(&plan->command, plan->toolkit.architectures);
    Targets targets = {0};
    VEC_EACH (target, &given) {
        target->kind = target->kind == CODE_LTO ? CODE_SASS : target->kind; // as the link makes it
        targets_add(&targets, *target);
    }
    VEC_SORT(&targets, compare_targets);
    return targets;
}

// What nvcc builds when no target is named.
static Targets default_targets(const Toolkit *toolkit) {
    bool is_oldest = toolkit->version.major >= 13 && toolkit->architectures.count;
    Architecture chosen = architecture_read(is_oldest ? toolkit->architectures.items[0] : "52");
    Targets targets = {0};
    targets_add(&targets, (Target){chosen, CODE_SASS, chosen});
    targets_add(&targets, (Target){chosen, CODE_PTX, chosen});
    return targets;
}

static void add_targets(const Plan *plan, SmokeConfig *config) {
    Targets targets = sorted_targets(plan);
    config->flags = targets_flags(targets);
    // What cannot be read here is left to nvcc: `native`, or a mistake for it to report.
    Strings unread = {0};
    VEC_EACH (argument, &plan->command.arguments) {
        bool is_arch = argument_is(argument, OPT_GPU_ARCHITECTURE);
        if (option_names_targets(argument->id) && argument->value &&
            (!targets.count || (is_arch && text_equal(argument->value, "native")))) {
            strings_append(&config->flags, STRINGS(option_name(argument->id), argument->value));
            strings_push(&unread, argument->value);
        }
    }
    config->names_targets = config->flags.count;
    config->targets = config->names_targets ? targets : default_targets(&plan->toolkit);
    Strings names = {0};
    VEC_EACH (target, &config->targets)
        strings_add(&names, target_code(*target));
    config->target_names = text_join(strings_concat(names, unread), " ");
}

static void add_options(const Command *command, Strings *flags) {
    for (size_t i = 0; i < COUNT_OF(kept_options); i++) {
        const Argument *argument = command_last(command, kept_options[i]);
        // With `-cudart none` the build's own link brings a runtime, most often the default one.
        if (!argument || (argument->id == OPT_CUDART && !text_equal(argument->value, "shared")))
            continue;
        strings_push(flags, option_name(argument->id));
        if (argument->value)
            strings_push(flags, argument->value);
    }
    Strings passed = host_flags(command);
    VEC_EACH (flag, &passed)
        if (words_match(*flag, kept_host_flags))
            strings_push(flags, text_format("-Xcompiler=\"%s\"", *flag));
}

SmokeConfig smoke_config(const Plan *plan, Driver driver) {
    SmokeConfig config = {.settings = plan->settings,
                          .toolkit = &plan->toolkit,
                          .driver = driver,
                          .environment = plan->environment};
    add_targets(plan, &config);
    add_options(&plan->command, &config.flags);
    config.key = hash_text(driver.stamp, embedded_smoke_cu);
    config.key = hash_number(config.key, plan->toolkit.stamp);
    config.key = hash_number(config.key, plan_host(plan).stamp);
    VEC_EACH (flag, &config.flags)
        config.key = hash_text(config.key, *flag);
    return config;
}
