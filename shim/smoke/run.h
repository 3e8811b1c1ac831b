// A smoke run builds kernels/smoke.cu as the user's build would, and launches it on each kind of
// GPU. config.c decides what to build, run.c does the run, and advice.c puts the result into words.
#pragma once

#include "nvcc/target.h"
#include "os/machine.h"
#include "plan/plan.h"
#include "smoke/result.h"

// Everything that decides whether a build's kernels will launch on this machine.
typedef struct {
    const Settings *settings;
    const Toolkit *toolkit;
    Driver driver;
    Strings flags; // the call's targets, host compiler and runtime options
    Targets targets;
    const char *target_names; // "sm_80 compute_80", and also those that only nvcc can read
    bool names_targets;       // false when they are the toolkit's default
    uint64_t key;             // the same in every folder, for every source
    bool builds_without_gpu;  // to test the toolkit and the host compiler all the same
    Variables environment;    // the plan's changes
} SmokeConfig;

SmokeConfig smoke_config(const Plan *plan, Driver driver);

// How long a caller waits when it has nothing else to do.
enum { SMOKE_TIME_LIMIT_MS = 60 * 1000 };

typedef struct {
    const SmokeConfig *config;
    const char *folder;
    const char *failure; // why it did not start, or NULL
    uint64_t started;
    Child child;
} SmokeRun;

// The result is saved as soon as it is known, for other compiles to find.
void smoke_run_start(SmokeRun *run, const SmokeConfig *config);
// Waits until `limit_ms` after the start at most. False when the shim is told to stop meanwhile.
bool smoke_run_wait(SmokeRun *run, int limit_ms, SmokeResult *result);
// Starts a run and waits for it. Ends the shim when it is told to stop.
SmokeResult smoke_run(const SmokeConfig *config);
// The main function of the child shim that does the work.
int smoke_run_main(Strings arguments);

typedef struct {
    const char *summary;
    const char *remedy; // NULL for a pass
} SmokeAdvice;

// About the most serious part of the result.
SmokeAdvice advice_for(const SmokeConfig *config, const SmokeResult *result);
const char *advice_targets(const SmokeConfig *config);                    // "sm_80 compute_80"
const char *advice_gpu_text(const GpuResult *gpu);                        // "NVIDIA H200 (sm_90)"
const char *advice_driver_text(Driver driver, const SmokeResult *result); // "580.95 for CUDA 13.0"
