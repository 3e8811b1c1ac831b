// --doctor checks the machine for a compile. doctor.c gathers the facts and prints the findings.
// The checks in the other files judge those facts. Each adds its findings, and none stops the rest.
#pragma once

#include "facts/host.h"
#include "schedule/schedule.h"
#include "smoke/run.h"

// A fault stops builds, or their programs. A warning stops only some.
typedef enum { LEVEL_OK, LEVEL_WARNING, LEVEL_FAULT } FindingLevel;

typedef struct {
    const char *topic;
    FindingLevel level;
    const char *text;
    const char *remedy; // NULL exactly when all is well
} DoctorFinding;

typedef VEC(DoctorFinding) DoctorReport;

void doctor_ok(DoctorReport *report, const char *topic, const char *text);
void doctor_warn(DoctorReport *report, const char *topic, const char *text, const char *remedy);
void doctor_fault(DoctorReport *report, const char *topic, const char *text, const char *remedy);

size_t doctor_count(DoctorReport report, FindingLevel level);
const char *doctor_text(DoctorReport report);

// `chosen` is NULL when there is none.
void check_toolkits(DoctorReport *report, const Toolkit *chosen, Toolkits all);

typedef struct {
    Platform platform;
    Host host;
    HostLimits limits;
    Version cuda;
    const char *ccbin;         // the one asked for, or NULL
    bool allows_unsupported;   // the flags switch the toolkit's check off
    const char *prompt_target; // VSCMD_ARG_TGT_ARCH, which a Visual Studio prompt sets
} HostFacts;

void check_host(DoctorReport *report, const HostFacts *facts);

void check_gpus(DoctorReport *report, const SmokeConfig *config, const SmokeResult *result);

void check_settings(DoctorReport *report, const Settings *settings, const char *error);
void check_memory(DoctorReport *report, const Budget *budget, uint64_t available);
void check_caches(DoctorReport *report, const Settings *settings);
void check_folders(DoctorReport *report, const Settings *settings, Variables environment);
