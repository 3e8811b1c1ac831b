#include "run/run.h"

#include "cache/cache.h"
#include "diagnose/diagnose.h"
#include "facts/programs.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/handoff.h"
#include "os/message.h"
#include "os/path.h"
#include "os/system.h"
#include "rebuild/rebuild.h"
#include "run/journal.h"
#include "run/leftovers.h"
#include "run/log.h"
#include "run/serial.h"
#include "run/stubs.h"
#include "schedule/death.h"
#include "schedule/forecast.h"
#include "smoke/smoke.h"

typedef struct {
    const Plan *plan;
    Launch cache; // its argv is not empty when a cache takes the call outside the scheduler
    Briefing briefing;
    StepResult nvcc; // its child is the nvcc process, however it was started
    int journal;
    bool has_seen_steps;
    Journal steps;
} Run;

static const char *schedule_subject(const Plan *plan) {
    if (plan->job.sources.count)
        return plan->job.sources.items[0];
    return plan->job.outputs.count ? plan->job.outputs.items[0] : "";
}

static HistoryKey call_key(const Plan *plan) {
    return history_key(schedule_subject(plan), plan->job.flags_hash, "nvcc");
}

static void schedule_learn_call(const Plan *plan, uint64_t peak_bytes, double seconds) {
    Curve curve = {(double)peak_bytes / MEGABYTE, seconds / 4, seconds};
    history_learn(plan->settings->state_dir, call_key(plan), 0, curve);
}

const char *run_describe_memory(const Plan *plan) {
    if (plan->is_probe || (plan->job.kind != CALL_COMPILE && plan->job.kind != CALL_LINK))
        return "not scheduled";
    Budget budget = schedule_budget(plan->settings);
    Seat seat = {.tool = TOOL_NVCC,
                 .known = history_find(plan->settings->state_dir, call_key(plan), 0)};
    Forecast forecast = forecast_step(&seat, &(Samples){0});
    return text_format("about %s at its peak (%s), of a budget of %s",
                       text_megabytes(forecast.curve.peak),
                       forecast.basis == BASIS_HISTORY ? "measured last time" : "a first guess",
                       budget_describe(&budget));
}

static Briefing briefing_for(const Plan *plan) {
    const char *process = os_is_terminal(FILE_STDERR) ? os_process_folder() : NULL;
    Briefing briefing = {
        .settings = *plan->settings,
        .source = schedule_subject(plan),
        .flags_hash = plan->job.flags_hash,
        .began = clock_nanoseconds(),
        .once = plan->job.reads_stdin || plan->job.runs_program,
        .has_stub_work = plan->has_stub_work,
        .terminal = process ? text_format("%s/fd/%d", process, FILE_STDERR) : NULL,
    };
    VEC_EACH (output, &plan->job.outputs)
        briefing.once |= path_is_stream(*output);
    return briefing;
}

// Runs nvcc without a seat of its own.
static void run_nvcc(Run *run, Strings argv, Stream output, Stream errors) {
    Launch launch = {
        argv, .output = output, .errors = errors, .errors_on_terminal = run->briefing.terminal,
        .environment = run->cache.argv.count ? run->cache.environment : run->plan->environment};
    run->nvcc.error = os_spawn(&launch, &run->nvcc.child);
    run->nvcc.cancelled = !run->nvcc.error && os_wait(&run->nvcc.child, NULL, -1) == WAIT_CANCELLED;
    if (run->nvcc.cancelled)
        os_kill(&run->nvcc.child);
}

static void run_as_one_step(Run *run) {
    journal_create(&run->briefing);
    Step step = journal_step(&run->briefing, plan_argv_with_cache(run->plan));
    step.tool = run->plan->job.kind == CALL_LINK ? TOOL_OTHER : TOOL_NVCC;
    step.launch.environment = run->plan->environment;
    step.name = "nvcc";
    step.elsewhere = run->plan->cache;
    if (os_is_terminal(FILE_STDERR))
        step.terminal = FILE_STDERR;
    step.abandoned = leftovers_remove_temporary;
    schedule_run(run->plan->settings, &step, &run->nvcc);

    const Child *child = &run->nvcc.child;
    if (child->output.count || child->errors.count)
        journal_print(child->pid, NULL);
    VEC_PUSH(&run->steps, (JournalEntry){step.name, .aliases = "", .cost = run->nvcc.cost});
}

// The steps reach this very process's program and journal through /proc, so an upgrade of the shim
// in the middle of a compile does no harm, and the path needs no quotes for nvcc's shell. The
// prefix goes first, where no unfinished option of the user's can take it as a value.
static Strings with_prefix(const Run *run, Strings argv) {
    const char *process = os_process_folder();
    const char *prefix = text_format("--all-prefix=%s/exe " STEP_COMMAND " %s/fd/%d", process,
                                     process, run->journal);
    // nvcc would put the prefix after nvlink's name, unless nvlink has an empty one of its own.
    Strings prefixed = STRINGS(argv.items[0], prefix, "--nvlink-prefix=");
    strings_append(&prefixed, strings_after(argv, 1));
    return prefixed;
}

// False when there can be no journal, without which the steps cannot come back.
static bool run_in_steps(Run *run, Strings argv) {
    run->journal = journal_create(&run->briefing);
    if (run->journal < 0)
        return false;
    bool held = run->briefing.holds_output;
    run_nvcc(run, with_prefix(run, argv), held ? CAPTURE : INHERIT, held ? CAPTURE : RELAY);
    run->steps = journal_read();
    run->has_seen_steps = true;
    return true;
}

// A thread for each device pass, and one for the host's. They only offer steps to the scheduler, so
// without it there are none. Nor for several sources, since an error must leave the later ones
// unbuilt, or for a call that links, whose nvlink steps do not come back. With --jobserver, threads
// would make nvcc look for one.
static uint32_t threads_for(const Run *run) {
    const Plan *plan = run->plan;
    bool links =
        job_phase(&plan->command) == OPT_LINK || command_has(&plan->command, OPT_DEVICE_LINK);
    bool spreads = plan->job.device_passes > 1 && plan->job.sources.count == 1 && !links &&
                   !plan->settings->keep_threads && !run->briefing.once &&
                   !command_has(&plan->command, OPT_JOBSERVER) &&
                   plan->job.user_threads <= plan->job.device_passes &&
                   version_number(plan->toolkit.version) >= VERSION(11, 3) &&
                   schedule_can_spread(plan->settings);
    return spreads ? plan->job.device_passes + 1 : 0;
}

// False when only a serial run can tell the outcome.
static bool run_threaded(Run *run, uint32_t threads) {
    const Plan *plan = run->plan;
    // A user who asked for threads gets nvcc's threaded output, as without the shim.
    bool held = run->briefing.holds_output = plan->job.user_threads <= 1;
    // For a depfile, nvcc waits for every preprocessor.
    run->briefing.host_leads = !plan->job.depfile;
    bool ran = run_in_steps(run, plan_argv_with_threads(plan, threads));
    run->briefing.holds_output = run->briefing.host_leads = false;
    if (ran && held && run->nvcc.cancelled)
        serial_print_own(&run->nvcc.child);
    if (!ran || !held || run->nvcc.cancelled || run->nvcc.error)
        return ran;
    return serial_print(with_prefix(run, plan_argv(plan)), &run->nvcc.child, run->steps);
}

static void learn_call(const Run *run) {
    uint64_t peak = 0;
    double seconds = 0;
    VEC_EACH (step, &run->steps) {
        peak = step->cost.peak_bytes > peak ? step->cost.peak_bytes : peak;
        seconds += step->cost.ran;
    }
    if (peak && !run->nvcc.cancelled && ending_is_success(run->nvcc.child.ending))
        schedule_learn_call(run->plan, peak, seconds);
}

static bool run_with_prefix(Run *run) {
    uint32_t threads = threads_for(run);
    return (threads && run_threaded(run, threads)) || run_in_steps(run, plan_argv(run->plan));
}

static void run_by_kind(Run *run) {
    const Plan *plan = run->plan;
    if (run->cache.argv.count) {
        run_nvcc(run, run->cache.argv, INHERIT, INHERIT);
    } else if (plan->is_probe || plan->job.kind == CALL_QUERY ||
               plan->job.kind == CALL_PREPROCESS) {
        run_nvcc(run, plan_argv(plan), INHERIT, plan->is_probe ? INHERIT : RELAY);
    } else if (plan_prefixes_steps(plan) && run_with_prefix(run)) {
        learn_call(run);
    } else if (plan->job.runs_program) {
        // The user's own program may run for hours, and must not hold a seat.
        run_nvcc(run, plan_argv(plan), INHERIT, RELAY);
    } else {
        run_as_one_step(run);
    }
}

// Behind ccache, the shim that it calls back has done this.
static bool finish_objects(Run *run) {
    const Plan *plan = run->plan;
    if (run->has_seen_steps || plan->job.kind != CALL_COMPILE ||
        (plan->cache && program_is_ccache(plan->cache)))
        return true;
    JournalEntry unscheduled = {"nvcc", .aliases = ""};
    bool written = stubs_after_call(plan, run->steps.count ? run->steps.items : &unscheduled);
    if (*unscheduled.aliases)
        VEC_PUSH(&run->steps, unscheduled);
    return written;
}

static void clean_up(const void *leftovers) {
    journal_print_rest();
    leftovers_remove(leftovers);
}

static bool explain_memory_fault(const Run *run) {
    VEC_EACH (step, &run->steps) {
        if (!step->cost.out_of_memory)
            continue;
        death_explain(run->plan->settings, run->briefing.source, step->name, step->cost);
        return true;
    }
    return false;
}

static void explain_failure(const Run *run) {
    if (run->plan->is_probe || explain_memory_fault(run))
        return;
    // MSVC reports on stdout.
    Buffer printed = run->nvcc.child.errors;
    buffer_add(&printed, run->nvcc.child.output.items, run->nvcc.child.output.count);
    diagnose_failure(run->plan, printed);
}

// Under `require` the smoke result comes before a cache can answer.
static Launch begin(const Plan *plan) {
    message_fatal_if(store_provide(plan->files));
    if (!smoke_require(plan))
        os_end((Ending){.code = 1});
    Launch cache = cache_begin(plan);
    VEC_EACH (warning, &plan->warnings)
        message_warning("%s", *warning);
    rebuild_begin(plan);
    return cache;
}

static void finish(const Plan *plan) {
    if (plan->job.kind == CALL_COMPILE && !plan->is_probe && !plan->callback.is_planned &&
        plan->toolkit.unanswered)
        message_warning("%s, so this was compiled without the rules that need its answer",
                        plan->toolkit.unanswered);
    rebuild_finish(plan);
    cache_finish(plan);
}

const char *run_make_plan(const Settings *settings, const Toolkit *toolkit, Invocation invocation,
                          const Assumptions *explained, Plan *plan) {
    const char *error = plan_make(settings, toolkit, invocation, explained, plan);
    if (error || plan->callback.is_planned || (error = cache_plan(plan)) || plan->is_probe)
        return error;
    // No build tool would make the object again once the toolkit answers.
    if (plan->job.kind == CALL_COMPILE && toolkit->was_interrupted)
        return text_format("%s. Without its answer the object could differ, so nothing was "
                           "compiled; run the build again",
                           toolkit->unanswered);
    rebuild_plan(plan);
    return NULL;
}

void run_plan(const Plan *plan) {
    Launch cache = begin(plan);
    // Behind a cache, the shim that is called back on a miss makes this check.
    SmokeCheck *smoke = cache.argv.count ? NULL : smoke_begin(plan);
    Run run = {plan, cache, .briefing = briefing_for(plan)};
    Leftovers leftovers = leftovers_watch(plan, &run.nvcc.child);
    os_watchdog_start(clean_up, &leftovers);
    // What the user's own program leaves running is not the shim's to keep.
    if (!plan->job.runs_program)
        os_adopt_orphans();
    run_by_kind(&run);

    // With --run, an exit code is the program's, and tells nothing about nvcc.
    Ending ending = run.nvcc.child.ending;
    bool was_killed = ending.signal || (!plan->job.runs_program && os_was_killed(ending));
    if (run.nvcc.cancelled || was_killed) {
        os_end_orphans();
        clean_up(&leftovers);
    }
    smoke_finish(smoke);
    // This is how nvcc exits after SIGTERM, with its step still running, and after some errors.
    if (ending.code == 255 && !plan->job.runs_program)
        os_end_orphans();
    if (serial_was_stopped(&run.nvcc.child))
        journal_print_rest();
    if (run.nvcc.cancelled)
        os_end_cancelled();
    if (run.nvcc.error)
        message_fatal("cannot run %s: %s", plan->cache ? plan->cache : plan_argv(plan).items[0],
                      error_text(run.nvcc.error));

    if (ending_is_success(ending) && !finish_objects(&run))
        ending.code = 1;
    if (ending_is_success(ending)) {
        finish(plan);
    } else {
        rebuild_tidy(plan);
        explain_failure(&run);
    }
    log_call(plan, run.steps, ending, (double)(clock_nanoseconds() - run.briefing.began) / 1e9);
    os_end(ending);
}
