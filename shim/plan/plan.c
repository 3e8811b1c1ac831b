#include "plan/plan.h"

#include <stdlib.h>

#include "base/arena.h"
#include "base/env.h"
#include "base/hash.h"
#include "base/path.h"
#include "clients/clients.h"
#include "clients/fingerprint.h"
#include "parse/spill.h"
#include "parse/target.h"
#include "toolkit/places.h"

// Of the caches, only ccache calls the shim back. sccache runs the steps itself, from a dry run.
static bool can_prefix_steps(const Plan *plan) {
    return plan->toolkit.prefixes_steps && !plan->is_probe && env_own_path() &&
           (!plan->cache || places_is_ccache(plan->cache));
}

bool plan_prefixes_steps(const Plan *plan) {
    return plan->kind == CALL_COMPILE && !plan->shows_steps && can_prefix_steps(plan);
}

Call plan_call(const Plan *plan, Command *command) {
    return (Call){.settings = plan->settings,
                  .toolkit = &plan->toolkit,
                  .command = command,
                  .is_explained = plan->is_explained,
                  .host_slot = plan->host_slot};
}

bool plan_rule_is_on(const Plan *plan, const char *name) {
    const Rule *rule = rules_find(plan->rules, name);
    return rule && rule_is_on(rule, plan->settings);
}

void plan_add_change(Plan *plan, const char *rule, const char *reason) {
    VEC_PUSH(&plan->changes, (Change){rule, reason});
}

const char *plan_change(const Plan *plan, const char *rule) {
    VEC_EACH (change, &plan->changes)
        if (text_equal(change->rule, rule))
            return change->reason;
    return NULL;
}

Host plan_host(const Plan *plan) {
    Command command = plan->command;
    Call call = plan_call(plan, &command);
    return call_host(&call);
}

static uint32_t read_threads(const Command *command) {
    const char *value = command_value(command, OPT_THREADS);
    if (!value)
        return 0;
    unsigned long threads = strtoul(value, NULL, 0);
    return threads && threads < UINT32_MAX ? (uint32_t)threads : UINT32_MAX;
}

static uint64_t hash_flavour(const Command *command) {
    uint64_t flavour = 0;
    VEC_EACH (argument, &command->arguments)
        if (options[argument->id].traits & BEARS_ON_COST)
            flavour =
                hash_text(hash_text(flavour, options[argument->id].long_name), argument->value);
    return flavour;
}

static uint32_t count_device_passes(const Plan *plan) {
    size_t passes =
        targets_count_passes(command_targets(&plan->command, plan->toolkit.architectures));
    return (uint32_t)((passes ? passes : 1) * job_cuda_sources(&plan->command).count);
}

static void classify(Plan *plan) {
    const Command *command = &plan->command;
    plan->is_dry_run = command_has(command, OPT_DRYRUN);
    plan->kind = command->flaw || plan->is_dry_run ? CALL_QUERY : job_kind(command);
    plan->sources = job_sources(command);
    VEC_EACH (source, &plan->sources)
        plan->reads_stdin |= path_is_stream(*source);
    plan->runs_program = command_has(command, OPT_RUN);
    plan->shows_steps = job_shows_steps(command);
    plan->user_threads = read_threads(command);
    if (plan->kind == CALL_QUERY)
        return;
    plan->outputs = job_outputs(command);
    plan->depfile = job_depfile(command);
    plan->device_passes = count_device_passes(plan);
    plan->flavour = hash_flavour(command);
}

// The environment's flags are in the command now, where caches can see them.
static void fold_environment(Plan *plan, CommandLine line) {
    if (line.prepend_flags)
        VEC_PUSH(&plan->environment, (Variable){PREPEND_VARIABLE, NULL});
    if (line.append_flags)
        VEC_PUSH(&plan->environment, (Variable){APPEND_VARIABLE, NULL});
}

// Leaves the plan's argv as it is when the repairs cannot make the command readable.
static const char *apply_rules(Plan *plan, CommandLine line, Probe probe) {
    Call call = plan_call(plan, &plan->command);
    call.probe = probe;
    call.steps_are_seen = can_prefix_steps(plan);
    call.runs_elsewhere =
        command_has(&plan->command, OPT_DRYRUN) && fingerprint_front() == FRONT_SCCACHE;
    // A rule that runs nvcc gives it the whole command, so nvcc must not read these as well.
    env_set(PREPEND_VARIABLE, NULL);
    env_set(APPEND_VARIABLE, NULL);
    // The program that --run starts may use nvcc too, so there they stay variables, unedited.
    bool keeps_variables = command_has(&plan->command, OPT_RUN);
    Dialect dialect = plan->command.dialect;
    if (keeps_variables)
        command_parse((CommandLine){.arguments = strings_after(plan->argv, 1)}, dialect,
                      &plan->command);
    rules_apply(&call, plan->rules);
    if (call.error || plan->command.flaw || keeps_variables) {
        env_set(PREPEND_VARIABLE, line.prepend_flags);
        env_set(APPEND_VARIABLE, line.append_flags);
    }
    if (call.error || plan->command.flaw)
        return call.error;
    if (!keeps_variables)
        fold_environment(plan, line);
    VEC_EACH (variable, &call.environment)
        VEC_PUSH(&plan->environment, *variable);
    plan->changes = call.changes;
    plan->stubs_undecided = call.stubs_undecided;
    plan->argv = STRINGS(plan->toolkit.nvcc);
    line.arguments = command_render(&plan->command);
    strings_append(&plan->argv, line.arguments);
    return keeps_variables ? command_parse(line, dialect, &plan->command) : NULL;
}

static const char *spill_if_long(Plan *plan) {
    if (!plan_rule_is_on(plan, RULE_LONG_COMMAND))
        return NULL;
    const char *const *before = plan->argv.items;
    const char *error = spill_long_command(&plan->argv, plan->command.dialect, plan->is_explained);
    if (plan->argv.items != before)
        VEC_PUSH(&plan->changes,
                 (Change){RULE_LONG_COMMAND, "moved arguments to an options file, because the "
                                             "command was too long for the system"});
    return error;
}

static const char *complete(Plan *plan, Strings arguments, Platform platform) {
    CommandLine line = {env_get(PREPEND_VARIABLE), arguments, env_get(APPEND_VARIABLE)};
    Dialect dialect = {platform, plan->toolkit.version};
    const char *error = rules_list(plan->settings, &plan->rules);
    if (!error)
        error = command_parse(line, dialect, &plan->command);
    if (error)
        return error;
    plan->argv = STRINGS(plan->toolkit.nvcc);
    strings_append(&plan->argv, command_render_without_environment(&plan->command));
    Probe probe = probe_recognise(&plan->command, env_working_folder());
    plan->is_probe = probe != PROBE_NONE;

    // Set when a cache calls back with the arguments that an outer shim has planned.
    const char *planned = env_get(PLANNED_VARIABLE);
    if (planned)
        plan->cache = NULL;
    else if (!job_only_asks(&plan->command))
        error = apply_rules(plan, line, probe);
    if (error)
        return error;
    classify(plan);
    if (text_equal(planned, PLANNED_BUT_FOR_STUBS))
        plan->stubs_undecided = true;
    error = clients_plan(plan);
    return error ? error : spill_if_long(plan);
}

static Plan start(const Settings *settings, const Toolkit *toolkit, Invocation invocation) {
    return (Plan){.settings = settings,
                  .toolkit = *toolkit,
                  .cache = invocation.cache,
                  .host_slot = NEW(HostSlot)};
}

const char *plan_make(const Settings *settings, const Toolkit *toolkit, Invocation invocation,
                      Plan *plan) {
    *plan = start(settings, toolkit, invocation);
    return complete(plan, invocation.arguments, os_platform);
}

const char *plan_explain(const Settings *settings, const Toolkit *toolkit, Invocation invocation,
                         Assumptions assumptions, Plan *plan) {
    *plan = start(settings, toolkit, invocation);
    plan->is_explained = true;
    if (assumptions.host)
        *plan->host_slot = (HostSlot){.is_assumed = true, .host = *assumptions.host};
    return complete(plan, invocation.arguments, assumptions.platform);
}

Strings plan_argv_with_cache(const Plan *plan) {
    Strings argv = plan->cache ? STRINGS(plan->cache) : (Strings){0};
    strings_append(&argv, plan->argv);
    return argv;
}

Strings plan_argv_with_threads(const Plan *plan, uint32_t threads) {
    Strings arguments = strings_after(plan->argv, 1);
    Command command;
    if (plan->user_threads &&
        !command_parse((CommandLine){.arguments = arguments}, plan->command.dialect, &command)) {
        VEC_EACH (argument, &command.arguments)
            if (argument_is(argument, OPT_THREADS))
                command_remove(&command, argument);
        arguments = command_render(&command);
    }
    Strings argv = STRINGS(plan->argv.items[0], text_format("--threads=%u", (unsigned)threads));
    strings_append(&argv, arguments);
    // Taking the user's --threads out of an options file puts the rest of that file in argv.
    bool is_too_long =
        plan->user_threads && spill_long_command(&argv, plan->command.dialect, false);
    return is_too_long ? plan->argv : argv;
}
