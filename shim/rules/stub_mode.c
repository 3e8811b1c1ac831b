// From CUDA 13 the host stub of a kernel template is static, so another file cannot launch it.
// Weak stubs mend that, but let one file's kernel stand in for another's. So only a file that
// offers a kernel to others, by an explicit instantiation or specialisation, gets them.
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "parse/host_flags.h"
#include "parse/spill.h"
#include "rules/core.h"
#include "rules/stub_scan.h"

// A kernel template has no definition in this file, and one is declared `extern template`.
static const char *const other_file_warnings[] = {"20280", "20278", NULL};

// Options that choose what is made and where, which a look at the preprocessed text leaves out.
static bool shapes_output(const Argument *argument) {
    switch (argument->id) {
    case OPT_OUTPUT_FILE:
    case OPT_OUTPUT_DIRECTORY:
    case OPT_OBJDIR_AS_TEMPDIR:
    case OPT_KEEP:
    case OPT_KEEP_DIR:
    case OPT_SAVE_TEMPS:
    case OPT_GENERATE_DEPENDENCIES_WITH_COMPILE:
    case OPT_GENERATE_NONSYSTEM_DEPENDENCIES_WITH_COMPILE:
    case OPT_GENERATE_DEPENDENCY_TARGETS:
    case OPT_DEPENDENCY_OUTPUT:
    case OPT_DEPENDENCY_TARGET_NAME:
    case OPT_FDEVICE_TIME_TRACE:
    case OPT_DRYRUN:
    case OPT_THREADS:
    case OPT_JOBSERVER:
        return true;
    default:
        return argument->kind == ARGUMENT_INPUT ||
               options[argument->id].traits & (SETS_PHASE | SHOWS_STEPS);
    }
}

static Strings preprocess_command(const Call *call, const char *source) {
    Command command = command_copy(call->command);
    VEC_EACH (argument, &command.arguments)
        if (shapes_output(argument) || argument->word.origin.is_barred)
            command_remove(&command, argument);
    Strings argv = STRINGS(call->toolkit->nvcc);
    strings_append(&argv, command_render(&command));
    Strings flags = host_flags(&command);
    if (call_platform(call) != PLATFORM_WINDOWS &&
        (strings_contain(flags, "-MD") || strings_contain(flags, "-MMD")))
        strings_push(&argv, "-Xcompiler=-MF,/dev/null"); // a look must write no depfile
    // -E shows the device's view, and stubs belong to the host's.
    strings_append(&argv, STRINGS("-E", "-U__CUDA_ARCH__", source));
    return argv;
}

typedef struct {
    bool is_weak;
    const char *why;
} Verdict;

static Verdict verdict_on(const char *source, bool is_weak, const char *caveat) {
    const char *deed = is_weak ? "explicitly instantiates or specialises a kernel template"
                               : "explicitly instantiates no kernel template";
    return (Verdict){is_weak, text_format("%s %s%s", source, deed, caveat)};
}

static const char *caveat_for(const Command *command) {
    VEC_EACH (argument, &command->arguments)
        if (argument->word.origin.is_barred)
            return " (judged without the flags that the project's rules add)";
    return "";
}

static Verdict look_at(const Call *call, const char *source) {
    if (path_is_stream(source) || !file_is_regular(source))
        return (Verdict){false, text_format("%s cannot be read in advance", source)};
    Strings argv = preprocess_command(call, source);
    if (call->toolkit->root && !spill_long_command(&argv, call->command->dialect, false)) {
        Answer answer = process_ask(argv, -1);
        if (answer.succeeded)
            return verdict_on(source,
                              stub_scan_text(buffer_text(answer.output), answer.output.count),
                              caveat_for(call->command));
    }
    return verdict_on(source, stub_scan_source(source),
                      " (judged without preprocessing, so its headers were not seen)");
}

// The steps decide at no cost, and for each source, when cudafe++ comes back through the shim.
static bool steps_can_decide(const Call *call) {
    const Command *command = call->command;
    return call->steps_are_seen && call->toolkit->marks_static_stub && !job_shows_steps(command) &&
           !command_has(command, OPT_DRYRUN);
}

// One flag has to serve all of the command's sources. Where they disagree and the steps cannot
// decide, stubs stay static: that may fail to link, but never launches a wrong kernel.
static Verdict look_at_all(const Call *call, Strings sources) {
    if (sources.count == 1)
        return look_at(call, sources.items[0]);
    Verdict weak = {false, "no source explicitly instantiates a kernel template"};
    bool all_weak = true;
    VEC_EACH (source, &sources) {
        Verdict verdict = look_at(call, *source);
        all_weak &= verdict.is_weak;
        if (verdict.is_weak && !weak.is_weak)
            weak = verdict;
    }
    if (all_weak || !weak.is_weak)
        return weak;
    if (steps_can_decide(call))
        return (Verdict){true,
                         text_format("%s; a real run makes only such sources weak", weak.why)};
    return (Verdict){false, text_format("%s, but the other sources would share its flag; compile "
                                        "it by itself to give it weak stubs",
                                        weak.why)};
}

static void set_stubs(Call *call, const char *are_static, const char *why) {
    if (text_equal(command_value(call->command, OPT_STATIC_GLOBAL_TEMPLATE_STUB), are_static))
        return;
    VEC_EACH (argument, &call->command->arguments)
        if (argument_is(argument, OPT_STATIC_GLOBAL_TEMPLATE_STUB))
            command_remove(call->command, argument);
    const char *flag = text_format("--static-global-template-stub=%s", are_static);
    command_append(call->command, STRINGS(flag));
    call_report(call, "added %s: %s", flag, why);
}

static void suppress_warnings(Call *call, const char *why) {
    Strings named = command_items(call->command, OPT_DIAG_SUPPRESS);
    strings_append(&named, command_items(call->command, OPT_DIAG_WARN));
    strings_append(&named, command_items(call->command, OPT_DIAG_ERROR));
    Strings numbers = {0};
    for (const char *const *number = other_file_warnings; *number; number++)
        if (!strings_contain(named, *number))
            strings_push(&numbers, *number);
    if (!numbers.count)
        return;
    const char *flag = text_format("--diag-suppress=%s", text_join(numbers, ","));
    command_append(call->command, STRINGS(flag));
    call_report(call, "added %s, so that a kernel from another file can be launched; %s", flag,
                why);
}

// With relocatable device code, every stub is weak whatever the flag says.
static bool makes_static_stubs(const Command *command) {
    return job_makes_host_code(command) && !command_has(command, OPT_DEVICE_C) &&
           !text_equal(command_value(command, OPT_RELOCATABLE_DEVICE_CODE), "true");
}

static void decide_per_file(Call *call, Strings sources) {
    Verdict verdict = {false, "the preprocessed text will decide on its stubs"};
    if (!makes_static_stubs(call->command))
        verdict.why = "this command makes no static stubs";
    else if (steps_can_decide(call) && !call->is_explained)
        call->stubs_undecided = true;
    else
        verdict = look_at_all(call, sources);
    if (verdict.is_weak) {
        set_stubs(call, "false", verdict.why);
        return;
    }
    if (call_cuda(call) < VERSION(13, 0) ||
        command_has(call->command, OPT_STATIC_GLOBAL_TEMPLATE_STUB))
        set_stubs(call, "true", verdict.why);
    suppress_warnings(call, verdict.why);
}

void choose_stub_mode(Call *call) {
    if (call_cuda(call) < VERSION(12, 8) || call->probe == PROBE_IDENTITY ||
        job_kind(call->command) != CALL_COMPILE)
        return;
    Strings sources = job_cuda_sources(call->command);
    StubMode mode = call->settings->stub_mode;
    if (!sources.count ||
        (mode == STUB_AUTO && command_has(call->command, OPT_STATIC_GLOBAL_TEMPLATE_STUB)))
        return;
    if (mode == STUB_WEAK)
        set_stubs(call, "false", "stub_mode is weak");
    else if (mode == STUB_AUTO && call_cuda(call) < VERSION(13, 0))
        set_stubs(call, "false", "it is this toolkit's default, and saying so avoids its warning");
    else
        decide_per_file(call, sources);
}
