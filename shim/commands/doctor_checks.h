// The checks of --doctor. Each adds its findings and goes on, whatever it finds.
#pragma once

#include "commands/doctor_findings.h"
#include "facts/host.h"
#include "os/system.h"
#include "schedule/schedule.h"
#include "smoke/recipe.h"
#include "smoke/verdict.h"

// tools.c
// `chosen` is NULL when there is none.
void check_toolkits(Findings *findings, const Toolkit *chosen, Toolkits all);

typedef struct {
    Platform platform;
    Host host;
    HostLimits limits;
    Version cuda;
    const char *ccbin;         // the one asked for, or NULL
    bool allows_unsupported;   // the flags switch the toolkit's check off
    const char *prompt_target; // VSCMD_ARG_TGT_ARCH, which a Visual Studio prompt sets
} HostFacts;

void check_host(Findings *findings, const HostFacts *facts);

// gpus.c
void check_gpus(Findings *findings, const Recipe *recipe, const Verdict *verdict);

// surroundings.c
void check_settings(Findings *findings, const Settings *settings, const char *error);
void check_memory(Findings *findings, const Budget *budget, uint64_t available);
void check_caches(Findings *findings, const Settings *settings);
void check_folders(Findings *findings, const Settings *settings, Variables environment);
