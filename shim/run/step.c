// `nvcc-shim --shim-step JOURNAL COMMAND...`: one of nvcc's steps, on its way back through the
// shim.
#include <string.h>

#include "os/clock.h"
#include "os/file.h"
#include "os/handoff.h"
#include "os/message.h"
#include "os/path.h"
#include "run/journal.h"
#include "run/run.h"
#include "run/stubs.h"

enum { HOST_FIRST_MS = 10 };

static Tool tool_of(const char *program, Strings argv) {
    if (text_equal(program, "cudafe++"))
        return TOOL_FRONT_END;
    if (text_equal(program, "cicc"))
        return TOOL_CICC;
    if (text_equal(program, "ptxas"))
        return TOOL_PTXAS;
    if (strings_contain(argv, "-E"))
        return TOOL_PREPROCESS;
    return strings_contain(argv, "-c") ? TOOL_HOST : TOOL_OTHER;
}

// "cicc compute_80", or "preprocess 800". It is the same in every run.
static const char *step_name(Tool tool, const char *program, Strings argv) {
    const char *name = tool == TOOL_PREPROCESS ? "preprocess" : program;
    if (tool == TOOL_HOST)
        return "host compile";
    VEC_EACH (word, &argv) {
        const char *target = text_equal(*word, "-arch") ? word[1] : text_after(*word, "-arch=");
        if (!target)
            target = text_after(*word, "-D__CUDA_ARCH__=");
        if (target)
            return text_format("%s %s", name, target);
    }
    return name;
}

static const char *value_of(Strings argv, const char *option) {
    VEC_EACH (word, &argv)
        if (text_equal(*word, option) && word[1])
            return word[1];
    return "";
}

// The last word that looks like a source, and is not the output.
static const char *input_of(Strings argv) {
    Strings endings = STRINGS(".ii", ".ptx", ".cpp", ".c", ".cc", ".cxx", ".cu");
    for (size_t i = argv.count; --i;)
        if (strings_contain(endings, path_extension(argv.items[i])) &&
            !text_equal(argv.items[i - 1], "-o"))
            return argv.items[i];
    return "";
}

// "/tmp/tmpxft_00001a2b_00000000-5_k.cpp4.ii" gives "-5_k.cpp4.ii".
static const char *product_of(Strings argv) {
    const char *name = path_name(argv.items[argv.count - 1]);
    const char *numbered = text_starts_with(name, "tmpxft_") ? strchr(name, '-') : NULL;
    return numbered ? numbered : name;
}

int step_command(Strings arguments) {
    Briefing briefing;
    if (arguments.count < 2 || !journal_open(arguments.items[0], &briefing))
        message_fatal(STEP_COMMAND " is for nvcc's use, under a running shim");
    Strings argv = strings_after(arguments, 1);
    const char *program = path_name(argv.items[0]);
    Tool tool = tool_of(program, argv);
    JournalEntry entry = {
        .name = step_name(tool, program, argv),
        .program = program,
        .product = product_of(argv),
        .source = value_of(argv, "--orig_src_path_name"),
        .input = input_of(argv),
        .host_source = tool == TOOL_FRONT_END ? value_of(argv, "--gen_c_file_name") : "",
        .aliases = "",
    };

    Step step = journal_step(&briefing, stubs_before_step(&briefing, &entry, argv));
    step.tool = tool;
    step.name = entry.name;
    if (briefing.terminal)
        step.terminal = file_open(briefing.terminal, OPEN_WRITE | OPEN_NO_TERMINAL, 0);
    if (tool != TOOL_PREPROCESS && tool != TOOL_OTHER)
        step.input_bytes = file_status(entry.input).size;

    // Under threads a file's preprocessors arrive together, and the rest waits for the host's.
    if (briefing.host_leads && tool == TOOL_PREPROCESS) {
        step.hands_over = text_ends_with(entry.product, ".cpp4.ii");
        if (!step.hands_over)
            clock_sleep(HOST_FIRST_MS);
    }

    StepResult result;
    schedule_run(&briefing.settings, &step, &result);
    if (result.cancelled)
        os_end_cancelled();
    // The shell knows the words and the exit code that nvcc would have reported.
    if (result.error) {
        Strings in_shell = STRINGS("/bin/sh", "-c", "\"$@\"", "sh");
        strings_append(&in_shell, argv);
        message_fatal("cannot run %s: %s", argv.items[0],
                      error_text(os_exec(in_shell, (Variables){0})));
    }

    entry.ending = result.child.ending;
    entry.cost = result.cost;
    entry.attempt = result.child.pid;
    entry.has_printed = result.child.output.count || result.child.errors.count;
    if (tool == TOOL_HOST && ending_is_success(entry.ending) &&
        !stubs_after_step(&briefing, &entry, value_of(argv, "-o")))
        entry.ending.code = 1;
    bool recorded = journal_add(&entry);
    if (entry.has_printed && !(briefing.holds_output && recorded))
        journal_print(entry.attempt, NULL);
    os_end(entry.ending);
}
