// What one call will do. A real run and --explain both start from it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"
#include "parse/job.h"
#include "rules/rules.h"
#include "settings/settings.h"
#include "toolkit/toolkit.h"

typedef struct {
    const Settings *settings;
    Toolkit toolkit;
    const char *cache; // ccache or sccache to run in front of nvcc, or NULL

    Strings argv; // the real nvcc, then its arguments after the rules, without scheduling options
    Changes changes;
    Variables environment; // what planning set and unset for nvcc
    Command command;       // after the rules; its flaw says why a command went on untouched
    Rules rules;           // all of them, on or off
    HostSlot *host_slot;   // see plan_host
    bool is_explained;     // by --explain: nothing will run

    CallKind kind;
    bool is_probe;     // a build system is testing the compiler: the shim says nothing
    bool reads_stdin;  // so it can be run only once
    bool runs_program; // --run
    bool shows_steps;  // -v, -time or a prefix of the user's own, which a step prefix would alter
    bool is_dry_run;
    Strings sources;
    const char *depfile; // written beside the compile by -MD or -MMD, or NULL
    Strings outputs; // the files that it makes, depfile aside, also when nvcc chooses their names

    uint32_t device_passes; // device compiles that could run side by side; 0 with no CUDA source
    uint32_t user_threads;  // the user's --threads, with 0 as UINT32_MAX; 0 when not given
    uint64_t flavour;       // hashes the flags that bear on a step's cost, but no path or target

    // The stub rule leaves work to the run: aliases in the objects or, under `per-file`, a choice
    // for each source.
    bool stubs_undecided;
} Plan;

// Whether each of nvcc's steps will come back through the shim.
bool plan_prefixes_steps(const Plan *plan);

// Plans a real run, and changes this process's environment to the one that nvcc is to get.
// Returns NULL, or an error.
const char *plan_make(const Settings *settings, const Toolkit *toolkit, Invocation invocation,
                      Plan *plan);

// What --assume puts in place of this machine's facts.
typedef struct {
    Platform platform;
    const Host *host; // NULL: the real one
} Assumptions;

// The same plan for --explain. It writes no file, and leaves no decision to the steps.
const char *plan_explain(const Settings *settings, const Toolkit *toolkit, Invocation invocation,
                         Assumptions assumptions, Plan *plan);

// What a rule sees, with `command` in place of the plan's own.
Call plan_call(const Plan *plan, Command *command);
bool plan_rule_is_on(const Plan *plan, const char *name);
// Records what a rule does outside the command.
void plan_add_change(Plan *plan, const char *rule, const char *reason);
// The reason that the plan gives for a rule, or NULL when the rule does not apply.
const char *plan_change(const Plan *plan, const char *rule);
// The host compiler that the plan's command uses. The first call may cost system calls.
Host plan_host(const Plan *plan);

// The plan's argv, after its cache if it has one.
Strings plan_argv_with_cache(const Plan *plan);
// The plan's argv, with `--threads=N` in place of any that the user gave.
Strings plan_argv_with_threads(const Plan *plan, uint32_t threads);
