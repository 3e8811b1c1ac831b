// `nvcc-shim --shim-step COMMAND...`: one of nvcc's steps, on its way back through the shim.
#include <string.h>

#include "base/file.h"
#include "base/message.h"
#include "base/path.h"
#include "commands.h"
#include "rules/stub_scan.h"
#include "run/briefing.h"
#include "run/journal.h"

// On cudafe++ and cicc, this is all that -static-global-template-stub=true changes.
static const char static_stub_flag[] = "--static-host-stub";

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

// Steps end with "INPUT -o OUTPUT", or with "INPUT".
static const char *input_of(Strings argv) {
    bool names_output = argv.count > 3 && text_equal(argv.items[argv.count - 2], "-o");
    return argv.items[argv.count - (names_output ? 3 : 1)];
}

// "/tmp/tmpxft_00001a2b_00000000-5_k.cpp4.ii" gives "-5_k.cpp4.ii".
static const char *product_of(Strings argv) {
    const char *name = path_name(argv.items[argv.count - 1]);
    const char *numbered = text_starts_with(name, "tmpxft_") ? strchr(name, '-') : NULL;
    return numbered ? numbered : name;
}

static const char *source_of(Strings argv) {
    VEC_EACH (word, &argv)
        if (text_equal(*word, "--orig_src_path_name") && word[1])
            return word[1];
    return "";
}

// The front end runs first and decides for the whole file, so that every step agrees.
static bool needs_weak_stubs(const Briefing *briefing, Tool tool, Strings argv) {
    if (!briefing->stubs_undecided || !strings_contain(argv, static_stub_flag))
        return false;
    Journal journal = journal_read(tool == TOOL_FRONT_END ? NULL : briefing->journal);
    VEC_EACH (entry, &journal)
        if (text_equal(entry->program, "cudafe++") && text_equal(entry->source, source_of(argv)))
            return entry->weak_stubs;
    return stub_scan_file(input_of(argv));
}

static Strings without(Strings argv, const char *flag) {
    Strings rest = {0};
    VEC_EACH (word, &argv)
        if (!text_equal(*word, flag))
            strings_push(&rest, *word);
    return rest;
}

int step_command(Strings argv) {
    Briefing briefing;
    if (!argv.count || !briefing_import(&briefing))
        message_fatal(STEP_COMMAND " is for nvcc's use, under a running shim");
    const char *program = path_name(argv.items[0]);
    Tool tool = tool_of(program, argv);
    JournalEntry entry = {
        .name = step_name(tool, program, argv),
        .program = program,
        .product = product_of(argv),
        .source = source_of(argv),
        .weak_stubs = needs_weak_stubs(&briefing, tool, argv),
    };

    Step step = briefing_step(&briefing, entry.weak_stubs ? without(argv, static_stub_flag) : argv);
    step.tool = tool;
    step.name = entry.name;
    if (briefing.terminal)
        step.terminal = file_open(briefing.terminal, UV_FS_O_WRONLY | UV_FS_O_NOCTTY, 0);
    uv_stat_t input;
    if (tool != TOOL_PREPROCESS && tool != TOOL_OTHER && file_status(input_of(argv), &input))
        step.input_bytes = input.st_size;

    // Under threads a file's preprocessors arrive together, and the rest waits for the host's.
    if (briefing.host_leads && tool == TOOL_PREPROCESS) {
        step.hands_over = text_ends_with(entry.product, ".cpp4.ii");
        if (!step.hands_over)
            uv_sleep(HOST_FIRST_MS);
    }

    StepResult result;
    schedule_run(&briefing.settings, &step, &result);
    if (result.cancelled)
        os_end_cancelled();
    // The shell knows the words and the exit code that nvcc would have reported.
    if (result.error) {
        Strings in_shell = STRINGS("/bin/sh", "-c", "\"$@\"", "sh");
        strings_append(&in_shell, argv);
        message_fatal("cannot run %s: %s", argv.items[0], uv_strerror(os_exec(in_shell)));
    }

    entry.ending = result.child.ending;
    entry.cost = result.cost;
    JournalEntry with_output = entry;
    with_output.output = result.child.output;
    with_output.errors = result.child.errors;
    bool recorded = journal_add(briefing.journal, briefing.holds_output ? &with_output : &entry);
    if (!briefing.once && !(briefing.holds_output && recorded))
        journal_print(&with_output);
    os_end(entry.ending);
}
