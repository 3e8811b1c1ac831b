#include "toolkit/facts.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/arena.h"
#include "base/env.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "toolkit/memo.h"
#include "toolkit/places.h"

enum { RETRY_SECONDS = 300 };

#define TEST_PREFIX "nvcc-shim-prefix"

// The fields of the memo.
enum {
    FIELD_KIND,    // "nvcc" or "shim"
    FIELD_VERSION, // as version_text gives it
    FIELD_ARCHITECTURES,
    FIELD_ABILITIES, // "prefix" and "stub"
    FIELD_BEHIND,    // the nvcc that a script runs, or ""
    FIELD_BEHIND_STAMP,
    FIELD_ROOT,
    FIELD_PERIOD, // when a question failed: the few minutes for which the rest still stands
    FIELD_COUNT
};

Version facts_read_version(const char *version_output) {
    const char *release = strstr(version_output, "release ");
    if (!release)
        return (Version){0};
    const char *full = strstr(release, ", V");
    return version_read(full ? full : release);
}

static int oldest_first(const void *a, const void *b) {
    const char *first = *(const char *const *)a;
    const char *second = *(const char *const *)b;
    size_t first_digits = strspn(first, "0123456789");
    size_t second_digits = strspn(second, "0123456789");
    return first_digits == second_digits ? strcmp(first, second)
                                         : (first_digits < second_digits ? -1 : 1);
}

// Only --help has the suffixed targets. Its prose names old ones too, so only its lists count.
Strings facts_read_architectures(const char *help_output) {
    Strings all = {0};
    for (const char *at = help_output; (at = strstr(at, "Allowed values for this option:"));) {
        size_t length = strcspn(at, ".");
        Strings words = text_split(text_copy(at, length), "'");
        VEC_EACH (word, &words)
            if (text_starts_with(*word, "sm_") && isdigit((unsigned char)(*word)[3]))
                strings_push(&all, *word + 3);
        at += length;
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, oldest_first);
    Strings each = {0};
    VEC_EACH (name, &all)
        if (name == all.items || !text_equal(name[0], name[-1]))
            strings_push(&each, *name);
    return each;
}

// The build's own flags must not colour an answer that every build will share.
static Answer ask(Strings argv) {
    static const char *const names[] = {PREPEND_VARIABLE, APPEND_VARIABLE};
    const char *values[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        values[i] = env_get(names[i]);
        env_set(names[i], NULL);
    }
    Answer answer = process_ask(argv, ANSWER_TIMEOUT_MS);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        env_set(names[i], values[i]);
    return answer;
}

static bool says(Answer answer, const char *text) {
    return strstr(buffer_text(answer.errors), text) || strstr(buffer_text(answer.output), text);
}

static Answer ask_dry_run(const char *nvcc, const char *flag) {
    Strings argv =
        STRINGS(nvcc, "--dryrun", "--all-prefix", TEST_PREFIX, "-c", "-x", "cu", "/dev/null", flag);
    Answer answer = ask(argv);
    // Even a dry run needs a host compiler, and a build that gives -ccbin need not have gcc.
    const char *other = answer.succeeded ? NULL : places_find_program("clang++");
    if (!other)
        return answer;
    strings_append(&argv, STRINGS("-ccbin", other));
    return ask(argv);
}

static const char *period_now(void) {
    return text_format("%" PRId64, (int64_t)time(NULL) / RETRY_SECONDS);
}

static const char *profile_of(const char *nvcc) {
    return path_join(path_parent(nvcc), "nvcc.profile");
}

static const char *stamp_text(const char *path) {
    return *path ? text_format("%" PRIx64, file_stamp(path)) : "";
}

static void learn_behind(Answer dry_run, const char *nvcc, const char **fields) {
    static const char mark[] = "#$ _HERE_=";
    const char *line = strstr(buffer_text(dry_run.errors), mark);
    if (!line)
        return;
    line += strlen(mark);
    const char *behind = path_join(text_copy(line, strcspn(line, "\r\n")), "nvcc");
    const char *real = file_real_path(behind);
    if (!real || text_equal(real, nvcc))
        return;
    fields[FIELD_BEHIND] = behind;
    fields[FIELD_BEHIND_STAMP] = stamp_text(behind);
    fields[FIELD_ROOT] = path_parent(path_parent(real));
}

// False when a question failed for a reason that may pass.
static bool learn_abilities(const char *nvcc, Version version, const char **fields) {
    if (os_platform == PLATFORM_WINDOWS) // the prefix is unproven there
        return true;
    bool has_stubs = version_number(version) >= VERSION(12, 8);
    Answer weak = ask_dry_run(nvcc, has_stubs ? "-static-global-template-stub=false" : NULL);
    learn_behind(weak, nvcc, fields);
    if (!weak.succeeded)
        return says(weak, "all-prefix");
    if (!says(weak, "#$ " TEST_PREFIX " "))
        return true;
    fields[FIELD_ABILITIES] = "prefix";
    if (!has_stubs || says(weak, "--static-host-stub"))
        return true;
    Answer strong = ask_dry_run(nvcc, "-static-global-template-stub=true");
    if (says(strong, "--static-host-stub"))
        fields[FIELD_ABILITIES] = "prefix stub";
    return strong.succeeded;
}

static Strings ask_everything(const char *nvcc) {
    const char *fields[FIELD_COUNT + 1] = {0};
    for (size_t i = 0; i < FIELD_COUNT; i++)
        fields[i] = "";
    Answer answer = ask(STRINGS(nvcc, "--version", FACTS_QUESTION));
    fields[FIELD_KIND] = says(answer, FACTS_ANSWER) ? "shim" : "nvcc";
    if (says(answer, FACTS_ANSWER))
        return strings_from(fields);
    if (!answer.failure && !says(answer, "release "))
        answer = ask(STRINGS(nvcc, "--version"));

    Version version = facts_read_version(buffer_text(answer.output));
    bool complete = answer.succeeded;
    fields[FIELD_VERSION] = version_text(version);
    fields[FIELD_ROOT] = path_parent(path_parent(nvcc));
    if (version.major) {
        Answer help = ask(STRINGS(nvcc, "--help"));
        Strings architectures = facts_read_architectures(buffer_text(help.output));
        fields[FIELD_ARCHITECTURES] = text_join(architectures, " ");
        complete = learn_abilities(nvcc, version, fields) && complete && help.succeeded;
    }
    fields[FIELD_PERIOD] = complete ? "" : period_now();
    return strings_from(fields);
}

// With no nvcc.profile beside it, it is a script or the like, which may choose by the environment.
static Memo memo_of(const char *nvcc, bool *is_script) {
    uint64_t profile = file_stamp(profile_of(nvcc));
    Memo memo = {"toolkit", hash_text(0, nvcc), hash_number(file_stamp(nvcc), profile)};
    *is_script = !profile;
    static const char *const variables[] = {"PATH", "CUDA_HOME", "CUDA_PATH"};
    for (size_t i = 0; i < COUNT_OF(variables) && *is_script; i++)
        memo.subject = hash_text(memo.subject, env_get(variables[i]));
    return memo;
}

static bool still_stand(Strings fields) {
    if (fields.count != FIELD_COUNT)
        return false;
    const char *period = fields.items[FIELD_PERIOD];
    return (!*period || text_equal(period, period_now())) &&
           text_equal(stamp_text(fields.items[FIELD_BEHIND]), fields.items[FIELD_BEHIND_STAMP]);
}

bool facts_learn(const Settings *settings, const char *nvcc, Toolkit *toolkit) {
    bool is_script;
    Memo memo = memo_of(nvcc, &is_script);
    Strings fields = memo_read(settings, memo);
    // Being run from under the script suggests that it has come to lead back here.
    if (!still_stand(fields) || text_equal(env_get(SCRIPT_VARIABLE), nvcc)) {
        fields = ask_everything(nvcc);
        memo_write(settings, memo, fields);
    }
    if (text_equal(fields.items[FIELD_KIND], "shim"))
        return false;
    *toolkit = (Toolkit){
        .nvcc = nvcc,
        .is_script = is_script,
        .root = fields.items[FIELD_ROOT],
        .version = version_read(fields.items[FIELD_VERSION]),
        .stamp = hash_text(hash_text(memo.stamp, nvcc), fields.items[FIELD_BEHIND_STAMP]),
        .architectures = text_split(fields.items[FIELD_ARCHITECTURES], " "),
        .prefixes_steps = strstr(fields.items[FIELD_ABILITIES], "prefix"),
        .marks_static_stub = strstr(fields.items[FIELD_ABILITIES], "stub"),
    };
    return true;
}

bool facts_are_known(const Settings *settings, const char *nvcc) {
    bool is_script;
    return memo_read(settings, memo_of(nvcc, &is_script)).count;
}
