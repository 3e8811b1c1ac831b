#include "smoke/trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "facts/gpu.h"
#include "os/child.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/file.h"
#include "os/handoff.h"
#include "os/message.h"
#include "os/path.h"
#include "os/system.h"
#include "smoke/store.h"

#define FOLDER_PREFIX "nvcc-shim-smoke-"

enum { LONGEST_COMPLAINT = 400 };

// The second shim's arguments. The recipe's flags follow them.
enum { STATE_ROOT, KEY, FOLDER, NVCC, WITHOUT_GPU, FIXED_ARGUMENTS };

// Without a driver's stamp in the key, a verdict could outlive the driver that gave it.
static const char *state_root(const Recipe *recipe) {
    return recipe->driver.present ? recipe->settings->state_dir : NULL;
}

void trial_start(Trial *trial, const Recipe *recipe) {
    *trial = (Trial){.recipe = *recipe, .started = clock_nanoseconds()};
    const char *temporary = os_temporary_folder_in(recipe->environment);
    int error = folder_make_temporary(path_join(temporary, FOLDER_PREFIX), &trial->folder);
    if (error) {
        trial->failure =
            text_format("no folder can be made in %s: %s", temporary, error_text(error));
        return;
    }
    const char *shim = env_own_path();
    const char *root = state_root(recipe);
    // The recipe's flags already hold what nvcc's variables would add.
    Launch launch = {.no_input = true,
                     .output = CAPTURE,
                     .errors = CAPTURE,
                     .environment = command_without_variables()};
    variables_set(&launch.environment, os_conventions.temporary_variable, trial->folder);
    launch.argv = STRINGS(shim, "--smoke", TRIAL_ARGUMENT, root ? root : "",
                          text_format("%" PRIx64, recipe->key), trial->folder,
                          recipe->toolkit->nvcc, recipe->builds_without_gpu ? "build" : "stop");
    strings_append(&launch.argv, recipe->flags);
    error = shim ? os_spawn(&launch, &trial->child) : OS_ENOENT;
    if (error)
        trial->failure = text_format("the shim cannot start itself: %s", error_text(error));
}

bool trial_await(Trial *trial, int limit_ms, Verdict *verdict) {
    WaitResult event = WAIT_ENDED;
    if (!trial->failure) {
        int64_t left_ms =
            limit_ms - (int64_t)((clock_nanoseconds() - trial->started) / NANOSECONDS_PER_MS);
        event = os_wait(&trial->child, NULL, left_ms > 0 ? (int)left_ms : 0);
        if (event != WAIT_ENDED)
            os_kill(&trial->child);
    }
    if (trial->folder)
        folder_remove(trial->folder);
    if (event == WAIT_CANCELLED)
        return false;
    if (verdict_parse(buffer_text(trial->child.output), verdict))
        return true;

    *verdict = (Verdict){.trouble = trial->failure};
    if (event == WAIT_TIMED_OUT)
        verdict->trouble = text_format("it gave no answer in %d seconds", limit_ms / 1000);
    else if (!verdict->trouble)
        verdict->trouble = "it was ended before it had an answer";
    // A trial that was killed from outside says nothing of the GPU, so the next compile may try.
    if (event == WAIT_TIMED_OUT || !os_was_killed(trial->child.ending))
        store_write_verdict(state_root(&trial->recipe), trial->recipe.key, verdict);
    return true;
}

Verdict trial_run(const Recipe *recipe) {
    Trial trial;
    Verdict verdict;
    trial_start(&trial, recipe);
    if (!trial_await(&trial, TRIAL_FULL_TIME_MS, &verdict))
        os_end_cancelled();
    return verdict;
}

// The first line that speaks of an error, or else the first line.
static const char *complaint_of(Answer answer) {
    if (answer.failure)
        return answer.failure;
    Strings lines = text_split(buffer_text(answer.errors), "\r\n");
    strings_append(&lines, text_split(buffer_text(answer.output), "\r\n"));
    const char *chosen = lines.count ? lines.items[0] : NULL;
    VEC_EACH (line, &lines)
        if (strstr(*line, "error") || strstr(*line, "fatal") || strstr(*line, "cannot find")) {
            chosen = *line;
            break;
        }
    if (chosen)
        return text_copy(chosen, strnlen(chosen, LONGEST_COMPLAINT));
    return text_format("exit code %" PRIu32, answer.ending.code);
}

// Where this toolkit may keep its runtime. Not every layout's nvcc.profile names the folder.
static Strings runtime_folders(const Toolkit *toolkit) {
    Strings names = text_split(os_conventions.runtime_folders, " ");
    Strings targets = folder_list(path_join(toolkit->root, "targets"));
    VEC_EACH (target, &targets)
        strings_push(&names, path_join(path_join("targets", *target), "lib"));
    Strings folders = {0};
    VEC_EACH (name, &names)
        if (file_is_folder(path_join(toolkit->root, *name)))
            strings_push(&folders, path_join(toolkit->root, *name));
    return folders;
}

static Variables with_runtime_in(const char *variable, const Toolkit *toolkit) {
    const char *given = env_get(variable);
    Strings path = given && *given ? STRINGS(given) : (Strings){0};
    strings_append(&path, runtime_folders(toolkit));
    Variables environment = {0};
    variables_set_paths(&environment, variable, path);
    return environment;
}

// Returns NULL, or the compiler's complaint. It is planned like any compile, to get the repairs.
static const char *build(const Settings *settings, const Toolkit *toolkit, Strings flags,
                         const char *source, const char *program) {
    int error = file_replace(source, embedded_smoke_cu, strlen(embedded_smoke_cu), 0600);
    if (error)
        return text_format("cannot write %s: %s", source, error_text(error));
    strings_append(&flags, STRINGS(source, "-o", program));
    Plan plan;
    const char *refusal =
        plan_make(settings, toolkit, (Invocation){.arguments = flags}, NULL, &plan);
    if (refusal || (refusal = store_provide(plan.files)))
        return refusal;
    variables_append(&plan.environment, with_runtime_in("LIBRARY_PATH", toolkit));
    Answer answer = process_ask_in(plan.environment, plan_argv(&plan), -1);
    return answer.succeeded ? NULL : complaint_of(answer);
}

// An ELF file's e_machine, or 0.
static unsigned processor_of(const char *program) {
    unsigned char header[20] = {0};
    if (program)
        file_read_start(program, header, sizeof header);
    return memcmp(header, "\177ELF", 4) == 0 ? header[18] + 256U * header[19] : 0;
}

static Verdict launch(const Toolkit *toolkit, const char *program, Strings architectures) {
    // execvp would hand a cross-compiled program to the shell, as a script.
    if (processor_of(program) && processor_of(program) != processor_of(env_own_path()))
        return (Verdict){.trouble = "the host compiler builds for another processor"};
    Answer answer = process_ask_in(with_runtime_in(os_conventions.library_variable, toolkit),
                                   STRINGS(program), -1);
    Verdict verdict = verdict_read_lines(buffer_text(answer.output));
    if (answer.ending.signal)
        verdict.trouble = text_format("its program died of signal %d", answer.ending.signal);
    else if (!answer.succeeded)
        verdict.trouble = text_format("its program did not run: %s", complaint_of(answer));
    // A runtime that is too new for the driver lists no GPU, but the driver has listed them.
    if (verdict.error && !verdict.gpus.count)
        VEC_EACH (architecture, &architectures)
            VEC_PUSH(&verdict.gpus,
                     (GpuResult){(unsigned)strtoul(*architecture, NULL, 10), verdict.error, ""});
    return verdict;
}

static Verdict try_recipe(Strings arguments) {
    const char *folder = arguments.items[FOLDER];
    Settings settings;
    Toolkit toolkit;
    const char *error = settings_load(FOR_INSPECTION, &settings);
    if (error || (error = toolkit_find(&settings, arguments.items[NVCC], &toolkit)))
        return (Verdict){.unbuilt = error};
    settings.rules = (IniEntries){0};
    settings.arch = NULL;

    GpuCensus census = gpu_census(&toolkit);
    if (census.absent && !text_equal(arguments.items[WITHOUT_GPU], "build"))
        return (Verdict){.absent = census.problem};

    const char *program = path_join(folder, os_program_file("smoke"));
    error = build(&settings, &toolkit, strings_after(arguments, FIXED_ARGUMENTS),
                  path_join(folder, "smoke.cu"), program);
    if (error)
        return (Verdict){.unbuilt = error};
    if (census.absent)
        return (Verdict){.absent = census.problem};
    return launch(&toolkit, program, census.architectures);
}

int trial_main(Strings arguments) {
    if (arguments.count < FIXED_ARGUMENTS ||
        !text_starts_with(path_name(arguments.items[FOLDER]), FOLDER_PREFIX))
        message_fatal(TRIAL_ARGUMENT " is for the shim's own use");
    const char *root = *arguments.items[STATE_ROOT] ? arguments.items[STATE_ROOT] : NULL;
    Verdict verdict = try_recipe(arguments);
    folder_remove(arguments.items[FOLDER]);
    store_write_verdict(root, strtoull(arguments.items[KEY], NULL, 16), &verdict);
    const char *text = verdict_text(&verdict);
    return !file_write_at(FILE_STDOUT, text, strlen(text), -1);
}
