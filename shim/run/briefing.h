// What the shim that runs nvcc tells the shims that run its steps. It travels in the environment.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "schedule/schedule.h"

typedef struct {
    Settings settings; // only what schedule_run uses
    const char *source;
    uint64_t flavour;
    uint64_t began; // by uv_hrtime
    bool once;      // its input or output is a stream, so nothing may run twice
    bool stubs_undecided;
    bool holds_output; // steps leave what they print in the journal
    bool host_leads;   // under threads, cudafe++ is sure to follow the host's preprocessor at once
    const char *journal;  // a path, or NULL
    const char *terminal; // a path to the user's terminal, or NULL
} Briefing;

// Returns the options that send nvcc's steps through the shim.
Strings briefing_export(const Briefing *briefing);
// False when this process is not a step.
bool briefing_import(Briefing *briefing);

// What is common to all of the call's steps.
Step briefing_step(const Briefing *briefing, Strings argv);
