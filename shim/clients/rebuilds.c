#include "clients/rebuilds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/env.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/message.h"
#include "base/path.h"
#include "base/state.h"
#include "clients/depfile.h"
#include "clients/fingerprint.h"
#include "clients/stale.h"
#include "os/origin.h"
#include "os/process_table.h"
#include "repairs/each.h"
#include "toolkit/caller.h"

// Set by --exec: its variables_fingerprint, a space, and a mark of this run.
#define EXEC_VARIABLE "_NVCC_SHIM_EXEC_SETTINGS"

static OuterBuild outer_build(void) {
    static OuterBuild build;
    if (!build.folder)
        build = os_outer_build();
    if (!build.folder)
        build.folder = env_working_folder();
    return build;
}

// sccache has the depfile written by a call of its own, with -M.
static const char *depfile_of(const Plan *plan) {
    return plan->kind == CALL_PREPROCESS && fingerprint_front() == FRONT_SCCACHE
               ? command_value(&plan->command, OPT_DEPENDENCY_OUTPUT)
               : plan->depfile;
}

// A relative path leaves out the odd folders that the file shares with the build. It is right only
// where the build tool starts from the compiler's folder, and no cache may hand it to another.
static Strings files_for_depfile(const Plan *plan) {
    Strings files = {0};
    VEC_EACH (file, &plan->settings->files) {
        const char *name = *file;
        if (!depfile_can_name(name) && fingerprint_front() == FRONT_NONE &&
            text_equal(outer_build().folder, env_working_folder()))
            name = depfile_relative(name, env_working_folder());
        if (depfile_can_name(name))
            strings_push(&files, name);
    }
    return files;
}

void rebuilds_plan(Plan *plan) {
    if (!depfile_of(plan) || !plan_rule_is_on(plan, RULE_DEPFILE))
        return;
    Strings files = files_for_depfile(plan);
    if (files.count)
        plan_add_change(
            plan, RULE_DEPFILE,
            text_format("the depfile also names %s, so that a change there rebuilds the object",
                        text_join(files, " and ")));
}

// `disable = all` alters objects like any other setting, so only the rule's own name stops this.
static bool follows_settings(const Settings *settings) {
    VEC_EACH (entry, &settings->switches)
        if (strstr(text_lower(entry->value), RULE_DEPFILE))
            return rule_is_on(&(Rule){.name = RULE_DEPFILE}, settings);
    return true;
}

static bool is_part_of_build(const Plan *plan) {
    return !plan->is_probe && (plan->kind == CALL_COMPILE || plan->kind == CALL_LINK);
}

static Output output_at(const Settings *settings, const char *path) {
    const char *exec = env_get(EXEC_VARIABLE);
    Making making = {settings->files_fingerprint, settings->variables_fingerprint,
                     exec ? strtoull(exec, NULL, 16) : settings->variables_fingerprint,
                     .build = outer_build().identity};
    const char *folder = env_working_folder();
    return (Output){path_join(folder, path), folder, making};
}

static Outputs outputs_of(const Plan *plan) {
    Outputs outputs = {0};
    if (!is_part_of_build(plan) || !follows_settings(plan->settings))
        return outputs;
    VEC_EACH (path, &plan->outputs)
        if (!path_is_stream(*path))
            VEC_PUSH(&outputs, output_at(plan->settings, *path));
    return outputs;
}

// On a hit, ccache in front calls the shim only to preprocess, and then writes the object itself.
static const char *object_of_ccache(const Plan *plan) {
    if (plan->kind != CALL_PREPROCESS || plan->is_probe || !plan_change(plan, RULE_FINGERPRINT) ||
        !follows_settings(plan->settings) || fingerprint_front() != FRONT_CCACHE)
        return NULL;
    Strings words = os_process_arguments(caller_find().pid);
    for (size_t i = 1; i < words.count; i++)
        if (text_equal(words.items[i - 1], "-o"))
            return words.items[i];
    return NULL;
}

static void say_uncached(const char *level, const char *text) {
    const char *line = text_format("nvcc-shim: %s: %s\n", level, text);
    file_write_at(message_uncached_stream(), line, strlen(line), -1);
}

static void say_notes_once(const Settings *settings) {
    const char *exec = env_get(EXEC_VARIABLE);
    uint64_t build = exec ? hash_text(0, exec) : outer_build().identity;
    VEC_EACH (note, &settings->notes) {
        const char *name = text_format("noted-%016" PRIx64, hash_text(build, *note));
        if (build && state_mark(settings->ledger_dir, name) == MARK_FOUND)
            continue;
        say_uncached("warning", *note);
        state_remove_old(settings->ledger_dir, "noted-", 1);
    }
}

void rebuilds_begin(const Plan *plan) {
    if (is_part_of_build(plan) && plan->settings->notes.count)
        say_notes_once(plan->settings);
    Outputs outputs = outputs_of(plan);
    const char *cached = object_of_ccache(plan);
    if (cached)
        VEC_PUSH(&outputs, output_at(plan->settings, cached));
    if (!outputs.count)
        return;
    size_t count = stale_before_compile(plan->settings, outer_build().folder, outputs.items[0]);
    if (count && outer_build().identity)
        say_uncached(
            "note",
            text_format(
                "the settings have changed, so %zu other file%s in %s must be rebuilt; if this "
                "run does not do it, run the build once more",
                count, count == 1 ? "" : "s", outer_build().folder));
}

void rebuilds_tidy(const Plan *plan) {
    VEC_EACH (argument, &plan->argv)
        if (plan->depfile && strstr(*argument, GLIBC_MATH_FOLDER))
            depfile_remove(plan->depfile, "/" GLIBC_MATH_FOLDER "/");
}

void rebuilds_finish(const Plan *plan) {
    rebuilds_tidy(plan);
    if (plan_change(plan, RULE_DEPFILE))
        depfile_add(depfile_of(plan), files_for_depfile(plan));
    const char *cached = object_of_ccache(plan);
    if (cached)
        outputs_add(plan->settings, outer_build().folder, output_at(plan->settings, cached));
    Outputs outputs = outputs_of(plan);
    VEC_EACH (output, &outputs) {
        output->making.stamp = file_stamp(output->path);
        if (file_is_regular(output->path))
            outputs_add(plan->settings, outer_build().folder, *output);
    }
}

// As in `make NVCC_SHIM_ARCH=90`, which make passes on to its compiles.
static Settings with_command_variables(const Settings *settings, Strings command) {
    Variables before = {0};
    VEC_EACH (word, &command) {
        const char *equals = strchr(*word, '=');
        if (!equals || !text_starts_with(*word, SETTING_PREFIX))
            continue;
        const char *name = text_copy(*word, (size_t)(equals - *word));
        VEC_PUSH(&before, (Variable){name, env_get(name)});
        env_set(name, equals + 1);
    }
    Settings seen;
    if (settings_load(FOR_BUILD, &seen))
        seen = *settings;
    for (size_t i = before.count; i--;)
        env_set(before.items[i].name, before.items[i].value);
    return seen;
}

void rebuilds_before_exec(Settings *settings, Strings command) {
    settings_export(settings, command);
    // The project is known only now, and its file may name the state folder.
    Settings seen = with_command_variables(settings, command);
    env_set(EXEC_VARIABLE,
            text_format("%" PRIx64 " %" PRIx64, seen.variables_fingerprint, uv_hrtime()));
    Strings left = follows_settings(&seen) ? stale_before_build(&seen, command) : (Strings){0};
    if (left.count)
        message_warning("the settings have changed since ccache supplied %s%s; clean the build, or "
                        "put ccache behind the shim with `launcher = ccache`",
                        left.items[0],
                        left.count > 1 ? text_format(" and %zu more", left.count - 1) : "");
}
