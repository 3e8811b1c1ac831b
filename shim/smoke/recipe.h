// One configuration to test: all that decides whether a build's kernels will launch here.
#pragma once

#include "os/machine.h"
#include "plan/plan.h"

typedef struct {
    const Settings *settings;
    const Toolkit *toolkit;
    Driver driver;
    Strings flags;           // the call's targets, host compiler and runtime options
    Strings codes;           // what those targets put in a program: "sm_80", "compute_80"
    bool names_targets;      // false when they are the toolkit's default
    uint64_t key;            // the same in every folder, for every source
    bool builds_without_gpu; // to test the toolkit and the host compiler all the same
    Variables environment;   // the plan's changes
} Recipe;

// Whether the call compiles kernels for the CUDA runtime to launch.
bool recipe_applies(const Plan *plan);
Recipe recipe_make(const Plan *plan, Driver driver);

// Plans the compile of a CUDA file with these flags, for the commands that are given no file.
// Returns NULL, or an error.
const char *recipe_plan(const Settings *settings, const Toolkit *toolkit, Strings flags,
                        Plan *plan);
