#include "facts/programs.h"

#include "base/windows_path.h"
#include "facts/toolkit.h"

static const char *without_exe(const char *path) {
    return text_ends_with(text_lower(path), ".exe") ? text_copy(path, strlen(path) - 4) : path;
}

static const char *under(Platform platform, const char *folder, const char *name) {
    const char *separator = platform == PLATFORM_WINDOWS ? "\\" : "/";
    return text_format("%s%s%s", folder, text_ends_with(folder, separator) ? "" : separator, name);
}

static const char *as_program(Platform platform, const char *path) {
    return platform == PLATFORM_WINDOWS && without_exe(path) == path ? text_format("%s.exe", path)
                                                                     : path;
}

Strings places_of_nvcc(Platform platform, const char *given) {
    const char *path = platform == PLATFORM_WINDOWS ? windows_path_tidy(given) : given;
    const char *nvcc = as_program(platform, "nvcc");
    Strings places = STRINGS(as_program(platform, path));
    if (platform != PLATFORM_WINDOWS && without_exe(path) != path)
        strings_push(&places, without_exe(path));
    strings_push(&places, under(platform, under(platform, path, "bin"), nvcc));
    strings_push(&places, under(platform, path, nvcc));
    return places;
}

Strings places_on_path(Platform platform, const char *path_variable, const char *name) {
    bool on_windows = platform == PLATFORM_WINDOWS;
    Strings folders = text_split(path_variable ? path_variable : "", on_windows ? ";" : ":");
    Strings places = {0};
    VEC_EACH (given, &folders) {
        const char *folder = on_windows ? windows_path_tidy(*given) : *given;
        bool is_absolute =
            on_windows ? text_matches(folder, "?:\\*") || folder[0] == '\\' : folder[0] == '/';
        if (is_absolute)
            strings_push(&places, under(platform, folder, as_program(platform, name)));
    }
    return places;
}

// Of "cuda-12.8" or "CUDA_PATH_V12_8".
static unsigned version_in(const void *name) {
    return version_number(
        version_read(text_join(text_split(*(const char *const *)name, "_"), ".")));
}

static int newest_first(const void *a, const void *b) {
    return COMPARE(version_in(b), version_in(a));
}

Strings places_newest_first(Strings names, const char *glob) {
    Strings matching = {0};
    VEC_EACH (name, &names)
        if (text_matches(text_lower(*name), glob))
            strings_push(&matching, *name);
    VEC_SORT(&matching, newest_first);
    return matching;
}

const char *program_name_of(Platform platform, const char *path) {
    if (platform == PLATFORM_WINDOWS)
        path = text_lower(windows_path_tidy(path));
    const char *separator = strrchr(path, platform == PLATFORM_WINDOWS ? '\\' : '/');
    return without_exe(separator ? separator + 1 : path);
}

const char *program_name(const char *path) {
    return program_name_of(os_platform, path);
}

bool program_is_ccache(const char *path) {
    return text_equal(program_name(path), "ccache");
}

bool program_is_cache(const char *path) {
    return program_is_ccache(path) || text_equal(program_name(path), "sccache");
}

const char *program_find(const char *given) {
    if (path_name(given) != given) {
        const char *path = path_from_user(given);
        return os_is_program(as_program(os_platform, path)) ? as_program(os_platform, path) : NULL;
    }
    Strings places = places_on_path(os_platform, env_get("PATH"), given);
    VEC_EACH (place, &places) {
        const char *real = os_is_program(*place) ? file_real_path(*place) : NULL;
        if (real && (program_is_cache(given) || !program_is_cache(real)))
            return *place;
    }
    return NULL;
}

enum { LARGEST_PIN = 8192 };

const char *pin_read(const char *program) {
    if (!program)
        return NULL;
    const char *nvcc = text_trim(file_text(path_join(path_parent(program), PIN_NAME), LARGEST_PIN));
    return *nvcc ? nvcc : NULL;
}

enum { SPARE_DESCRIPTORS = 6, TRIES = 3, PAUSE_MS = 200 };
enum { SHELL_SIGNAL_BASE = 128, LAST_SIGNAL = 64 };

bool question_was_interrupted(Answer answer) {
    // A wrapper script reports its child's signal in the exit code.
    uint32_t code = answer.ending.code;
    return answer.failure || answer.ending.signal ||
           (code > SHELL_SIGNAL_BASE && code <= SHELL_SIGNAL_BASE + LAST_SIGNAL);
}

const char *question_failure(Strings argv, Answer answer) {
    const char *reason = answer.failure;
    if (!reason)
        reason = answer.ending.signal ? text_format("signal %d", answer.ending.signal)
                                      : text_format("exit code %u", (unsigned)answer.ending.code);
    return text_format("`%s %s` failed (%s)", argv.items[0], argv.items[1], reason);
}

// Without descriptors for pipes, a child would inherit the shim's streams and seem to say nothing.
static Answer ask_once(Strings argv) {
    int files[SPARE_DESCRIPTORS];
    const char *failure = NULL;
    for (size_t i = 0; i < SPARE_DESCRIPTORS; i++) {
        files[i] = file_open(argv.items[0], OPEN_READ, 0);
        if (files[i] == OS_EMFILE || files[i] == OS_ENFILE)
            failure = error_text(files[i]);
    }
    for (size_t i = 0; i < SPARE_DESCRIPTORS; i++)
        if (files[i] >= 0)
            file_close(files[i]);
    // This call's own flags must not change an answer that every build will share.
    return failure ? (Answer){.failure = failure}
                   : process_ask_in(command_without_variables(), argv, ANSWER_TIMEOUT_MS);
}

Answer question_ask(Strings argv) {
    for (int tries = 1;; tries++) {
        Answer answer = ask_once(argv);
        // A killed child has an ending, so a failure with one is a timeout, too long to repeat.
        bool timed_out = answer.failure && !ending_is_success(answer.ending);
        if (!answer.succeeded)
            debug_log("try %d: %s", tries, question_failure(argv, answer));
        if (answer.succeeded || timed_out || tries == TRIES)
            return answer;
        if (question_was_interrupted(answer) && os_wait(NULL, NULL, PAUSE_MS) == WAIT_CANCELLED)
            os_end_cancelled();
    }
}
