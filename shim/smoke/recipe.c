#include "smoke/recipe.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/embedded.h"
#include "base/hash.h"
#include "nvcc/host_flags.h"
#include "nvcc/target.h"

// All else is left out. Some of it, such as a sanitizer, would fail the kernel for no real fault,
// and the rest would only make one configuration look like many.
static const OptionId kept_options[] = {
    OPT_COMPILER_BINDIR, OPT_ALLOW_UNSUPPORTED_COMPILER,
    OPT_USE_LOCAL_ENV,   OPT_TARGET_DIRECTORY,
    OPT_COMPRESS_MODE,   OPT_CUDART,
};
static const char *const kept_host_flags[] = {
    "-stdlib=*", "--sysroot=*", "--gcc-toolchain=*", "--gcc-install-dir=*", "--target=*", NULL};

// A program picks among cubins and PTX files by itself, so one for another GPU means nothing.
bool recipe_applies(const Plan *plan) {
    return plan->job.device_passes && job_makes_host_code(&plan->command);
}

static int compare_targets(const void *a, const void *b) {
    const Target *first = a;
    const Target *second = b;
    if (first->kind != second->kind)
        return first->kind == CODE_SASS ? -1 : 1;
    if (first->code.number != second->code.number)
        return first->code.number < second->code.number ? -1 : 1;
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

static Strings default_codes(const Toolkit *toolkit) {
    bool is_oldest = toolkit->version.major >= 13 && toolkit->architectures.count;
    const char *architecture = is_oldest ? toolkit->architectures.items[0] : "52";
    return STRINGS(text_format("sm_%s", architecture), text_format("compute_%s", architecture));
}

static void add_targets(const Plan *plan, Recipe *recipe) {
    Targets targets = sorted_targets(plan);
    VEC_EACH (target, &targets) {
        strings_append(&recipe->flags, STRINGS("-gencode", target_gencode(*target)));
        if (!strings_contain(recipe->codes, target_code(*target)))
            strings_push(&recipe->codes, target_code(*target));
    }
    // What cannot be read here is left to nvcc: `native`, or a slip for it to report.
    VEC_EACH (argument, &plan->command.arguments) {
        bool is_arch = argument_is(argument, OPT_GPU_ARCHITECTURE);
        if (option_names_targets(argument->id) && argument->value &&
            (!targets.count || (is_arch && text_equal(argument->value, "native")))) {
            strings_append(&recipe->flags, STRINGS(option_name(argument->id), argument->value));
            strings_push(&recipe->codes, argument->value);
        }
    }
    recipe->names_targets = recipe->codes.count;
    if (!recipe->names_targets)
        recipe->codes = default_codes(&plan->toolkit);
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
        if (text_matches_any(*flag, strings_from(kept_host_flags)))
            strings_push(flags, text_format("-Xcompiler=\"%s\"", *flag));
}

Recipe recipe_make(const Plan *plan, Driver driver) {
    Recipe recipe = {.settings = plan->settings,
                     .toolkit = &plan->toolkit,
                     .driver = driver,
                     .environment = plan->environment};
    add_targets(plan, &recipe);
    add_options(&plan->command, &recipe.flags);
    recipe.key = hash_text(driver.stamp, embedded_smoke_cu);
    recipe.key = hash_number(recipe.key, plan->toolkit.stamp);
    recipe.key = hash_number(recipe.key, plan_host(plan).stamp);
    VEC_EACH (flag, &recipe.flags)
        recipe.key = hash_text(recipe.key, *flag);
    return recipe;
}

// A slip in a target's flag would otherwise test the default target, and might pass.
static const char *find_slip(const Command *command) {
    if (command->flaw)
        return command->flaw;
    bool forwards = host_flags_are_forwarded(command, TO_COMPILER);
    VEC_EACH (argument, &command->arguments)
        if (argument->kind == ARGUMENT_UNKNOWN && !forwards)
            return text_format("%s is not an option of nvcc; name a target as in -arch=sm_90",
                               argument->word.text);
    return NULL;
}

const char *recipe_plan(const Settings *settings, const Toolkit *toolkit, Strings flags,
                        Plan *plan) {
    Settings *trusted = NEW(Settings);
    *trusted = *settings;
    trusted->rules = (IniEntries){0};
    VEC_EACH (entry, &settings->rules)
        if (settings_may_run(settings, entry))
            VEC_PUSH(&trusted->rules, *entry);

    Invocation invocation = {.arguments = STRINGS("nvcc-shim-smoke.cu")};
    strings_append(&invocation.arguments, flags);
    const char *error = plan_make(trusted, toolkit, invocation, NULL, plan);
    return error ? error : find_slip(&plan->command);
}
