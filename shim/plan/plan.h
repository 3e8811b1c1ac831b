// What one call will do. A real run and --explain both start from it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"
#include "settings/settings.h"
#include "toolkit/toolkit.h"

typedef enum {
    CALL_QUERY,      // --version, --help, a dry run, or a command that the shim cannot read
    CALL_PREPROCESS, // -E, -M
    CALL_COMPILE,    // compiles at least one source, and may go on to link
    CALL_LINK,       // has only objects and libraries as inputs
} CallKind;

typedef struct {
    const char *rule;
    const char *reason;
} Change;

typedef VEC(Change) Changes;

typedef struct {
    const Settings *settings;
    Toolkit toolkit;
    const char *cache; // ccache or sccache to run in front of nvcc, or NULL

    Strings argv; // the real nvcc, then its arguments after the rules, without scheduling options
    Changes changes;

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

    // The stub rule waits for the preprocessed text, which the steps will see anyway.
    // Never set unless plan_prefixes_steps.
    bool stubs_undecided;
} Plan;

// Whether each of nvcc's steps will come back through the shim.
bool plan_prefixes_steps(const Plan *plan);

// Plans a real run, and changes this process's environment to the one that nvcc is to get.
// Returns NULL, or an error.
const char *plan_make(const Settings *settings, const Toolkit *toolkit, Invocation invocation,
                      Plan *plan);

// The plan's argv, with `--threads=N` in place of any that the user gave.
Strings plan_argv_with_threads(const Plan *plan, uint32_t threads);
