#include "run/briefing.h"

#include <stdlib.h>

#include "base/arena.h"
#include "base/env.h"
#include "commands.h"

// nvcc hands the prefix to a shell. In a variable, the shim's path stays text whatever it holds.
#define PROGRAM_VARIABLE "_NVCC_SHIM_PROGRAM"

static const char numbers_variable[] = "_NVCC_SHIM_CALL";
static const char *const text_variables[] = {"_NVCC_SHIM_SOURCE", "_NVCC_SHIM_STATE",
                                             "_NVCC_SHIM_LEDGER", "_NVCC_SHIM_JOURNAL",
                                             "_NVCC_SHIM_TERMINAL"};

static const char **text_field(Briefing *briefing, size_t index) {
    const char **fields[COUNT_OF(text_variables)] = {
        &briefing->source, &briefing->settings.state_dir, &briefing->settings.ledger_dir,
        &briefing->journal, &briefing->terminal};
    return fields[index];
}

enum { MEMORY, PERCENT, JOBS, FLAVOUR, BEGAN, ONCE, STUBS, HOLDS, LEADS, NUMBER_COUNT };

Strings briefing_export(const Briefing *briefing) {
    const uint64_t numbers[NUMBER_COUNT] = {
        [MEMORY] = briefing->settings.memory.bytes,
        [PERCENT] = briefing->settings.memory.percent,
        [JOBS] = briefing->settings.jobs,
        [FLAVOUR] = briefing->flavour,
        [BEGAN] = briefing->began,
        [ONCE] = briefing->once,
        [STUBS] = briefing->stubs_undecided,
        [HOLDS] = briefing->holds_output,
        [LEADS] = briefing->host_leads,
    };
    Buffer text = {0};
    for (size_t i = 0; i < NUMBER_COUNT; i++)
        buffer_format(&text, "%llx ", (unsigned long long)numbers[i]);
    env_set(numbers_variable, text.items);
    Briefing copy = *briefing;
    for (size_t i = 0; i < COUNT_OF(text_variables); i++)
        env_set(text_variables[i], *text_field(&copy, i));
    env_set(PROGRAM_VARIABLE, env_own_path());
    // nvcc would put the prefix after nvlink's name, unless nvlink has an empty one of its own.
    return STRINGS("--all-prefix=\"$" PROGRAM_VARIABLE "\" " STEP_COMMAND, "--nvlink-prefix=");
}

bool briefing_import(Briefing *briefing) {
    const char *text = env_get(numbers_variable);
    Strings words = text_split(text ? text : "", " ");
    if (words.count != NUMBER_COUNT)
        return false;
    uint64_t numbers[NUMBER_COUNT];
    for (size_t i = 0; i < NUMBER_COUNT; i++)
        numbers[i] = strtoull(words.items[i], NULL, 16);
    *briefing = (Briefing){
        .settings = {.memory = {numbers[MEMORY], (uint32_t)numbers[PERCENT]},
                     .jobs = (uint32_t)numbers[JOBS]},
        .flavour = numbers[FLAVOUR],
        .began = numbers[BEGAN],
        .once = numbers[ONCE],
        .stubs_undecided = numbers[STUBS],
        .holds_output = numbers[HOLDS],
        .host_leads = numbers[LEADS],
    };
    for (size_t i = 0; i < COUNT_OF(text_variables); i++)
        *text_field(briefing, i) = env_get(text_variables[i]);
    return briefing->source;
}

Step briefing_step(const Briefing *briefing, Strings argv) {
    // What a step prints is held back until it ends, so that an attempt that is given up is silent.
    return (Step){
        .launch = {.argv = argv,
                   .output = briefing->once ? INHERIT : CAPTURE,
                   .errors = briefing->once ? RELAY : CAPTURE,
                   .errors_on_terminal = briefing->terminal},
        .source = briefing->source,
        .flavour = briefing->flavour,
        .call = briefing->began,
        .once = briefing->once,
        .terminal = -1,
    };
}
