#include "clients/launcher.h"

#include <inttypes.h>
#include <string.h>

#include "base/arena.h"
#include "base/env.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "clients/depfile.h"
#include "clients/fingerprint.h"
#include "clients/front.h"
#include "toolkit/callback.h"
#include "toolkit/caller.h"
#include "toolkit/memo.h"
#include "toolkit/places.h"

// ccache hashes this option, and nvcc ignores it without --run.
#define KEY_OPTION "--run-args=nvcc-shim-"
// Tells the shim that is called back which ccache to ask for the user's own prefix command.
#define CCACHE_VARIABLE "_NVCC_SHIM_CCACHE"

// The launcher may be a script that leads back to the shim.
static bool has_run_already(const char *launcher) {
    return !places_is_cache(launcher) && caller_find().kind == CALLER_SHIM;
}

const char *launcher_plan(Plan *plan) {
    const char *given = plan->cache;
    if (plan->kind != CALL_COMPILE || plan->is_probe || plan->reads_stdin || plan->runs_program ||
        front_is_ccache() || (given && has_run_already(given))) {
        plan->cache = NULL;
        return NULL;
    }
    if (!plan->toolkit.root) // assumed
        return NULL;
    if (!given) {
        Strings front = front_passed_on_by(plan);
        plan->cache = front.count && places_is_ccache(front.items[0]) ? front.items[0] : NULL;
        return NULL;
    }
    plan->cache = places_find_program(given);
    const char *problem = plan->cache ? NULL : "there is no such program";
    if (plan->cache && text_equal(file_real_path(plan->cache), env_own_path()))
        problem = "this is the shim itself; name ccache or sccache";
    if (!problem)
        return NULL;
    const IniEntry *entry = settings_entry(plan->settings, "launcher");
    return entry && text_equal(given, plan->settings->launcher)
               ? text_format("%s: launcher = %s: %s", ini_place(entry), given, problem)
               : text_format("cannot run %s: %s", given, problem);
}

static void mark_as_planned(const Plan *plan) {
    env_set(PLANNED_VARIABLE, plan->stubs_undecided ? PLANNED_BUT_FOR_STUBS : "1");
}

static Strings ccache_command(const Plan *plan) {
    Strings front = front_passed_on_by(plan);
    callback_set();
    mark_as_planned(plan);
    // A ccache that has passed the call on has run the user's prefix, and has disabled the next
    // one.
    if (front.count)
        env_set("CCACHE_DISABLE", NULL);
    else
        env_set(CCACHE_VARIABLE, plan->cache);
    Strings argv = STRINGS(plan->cache);
    strings_append(&argv, strings_after(front, 1));
    strings_push(&argv, plan->argv.items[0]);
    // The ccache in front must never find this result, even if it takes the shim for nvcc.
    uint64_t unseen = fingerprint_of_unseen(plan);
    if (unseen || front.count)
        strings_push(&argv, text_format(KEY_OPTION "%016" PRIx64, unseen));
    strings_append(&argv, strings_after(plan->argv, 1));
    return argv;
}

// The user's own prefix command runs around one more shim, so that the steps are still scheduled.
static Strings prefixed_command(const Plan *plan, const char *ccache) {
    const char *key = plan->kind == CALL_PREPROCESS ? "prefix_command_cpp" : "prefix_command";
    Answer answer = process_ask(STRINGS(ccache, "--get-config", key), ANSWER_TIMEOUT_MS);
    Strings words = text_split(buffer_text(answer.output), " \r\n");
    Strings argv = {0};
    VEC_EACH (word, &words) {
        const char *path = places_find_program(*word);
        if (!path || !text_equal(file_real_path(path), env_own_path()))
            strings_push(&argv, *word);
    }
    if (!argv.count)
        return argv;
    if (plan->kind != CALL_PREPROCESS) {
        mark_as_planned(plan);
        strings_push(&argv, env_own_path());
    }
    strings_append(&argv, plan->argv);
    return argv;
}

bool launcher_take_back(Plan *plan) {
    if (!env_get(PLANNED_VARIABLE))
        return false;
    env_set(PLANNED_VARIABLE, NULL);
    Settings *settings = NEW(Settings);
    *settings = *plan->settings;
    settings->log = NULL; // the outer shim writes the call's one line
    plan->settings = settings;
    plan->toolkit.unanswered = NULL; // and its warning
    Strings argv = {0};
    VEC_EACH (argument, &plan->argv)
        if (!text_starts_with(*argument, KEY_OPTION))
            strings_push(&argv, *argument);
    plan->argv = argv;
    return true;
}

// One note for each output: the command that last made it, and the inputs as they were then.
static Memo memo_of(const Plan *plan) {
    Memo memo = {"cached", hash_text(0, env_working_folder()), plan->toolkit.stamp};
    VEC_EACH (output, &plan->outputs)
        memo.subject = hash_text(memo.subject, *output);
    VEC_EACH (argument, &plan->argv)
        memo.stamp = hash_text(memo.stamp, *argument);
    memo.stamp = hash_text(hash_text(memo.stamp, plan->cache), env_get("SCCACHE_DIR"));
    memo.stamp = hash_number(memo.stamp, fingerprint_of_unseen(plan));
    return memo;
}

// Sources count by content, since a checkout touches them. Headers are too many to read.
static const char *state_of_inputs(const Plan *plan, Strings headers) {
    uint64_t hash = 0;
    VEC_EACH (source, &plan->sources) {
        Buffer content = {0};
        file_read(*source, SIZE_MAX, &content);
        hash = hash_bytes(hash, buffer_text(content), content.count);
    }
    VEC_EACH (header, &headers)
        if (!strings_contain(plan->sources, *header) &&
            !strings_contain(plan->settings->files, *header))
            hash = hash_number(hash, file_stamp(*header));
    return text_format("%" PRIx64, hash);
}

static bool expects_hit(const Plan *plan) {
    Strings fields = memo_read(plan->settings, memo_of(plan));
    return fields.count && !env_get("SCCACHE_RECACHE") &&
           text_equal(fields.items[0], state_of_inputs(plan, strings_after(fields, 1)));
}

Strings launcher_begin(const Plan *plan) {
    const char *called_back_by = env_get(CCACHE_VARIABLE);
    if (called_back_by) {
        env_set(CCACHE_VARIABLE, NULL);
        return prefixed_command(plan, called_back_by);
    }
    if (!plan->cache)
        return (Strings){0};
    if (places_is_ccache(plan->cache))
        return ccache_command(plan);
    if (!places_is_cache(plan->cache) || !expects_hit(plan))
        return (Strings){0};
    return plan_argv_with_cache(plan);
}

// sccache caches only the compiles that make an object from one source.
void launcher_finish(const Plan *plan) {
    if (!plan->cache || places_is_ccache(plan->cache) || plan->sources.count != 1 ||
        !plan->outputs.count ||
        !strings_contain(STRINGS(".o", ".obj"), path_extension(plan->outputs.items[0])))
        return;
    Strings headers = plan->depfile ? depfile_read(plan->depfile) : (Strings){0};
    Strings fields = STRINGS(state_of_inputs(plan, headers));
    strings_append(&fields, headers);
    memo_write(plan->settings, memo_of(plan), fields);
}
