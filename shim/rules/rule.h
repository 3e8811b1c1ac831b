// A rule is a named change to a call, with a reason and an off switch.
#pragma once

#include "base/text.h"
#include "facts/surroundings.h"
#include "facts/toolkit.h"
#include "nvcc/command.h"
#include "nvcc/job.h"
#include "nvcc/probe.h"
#include "settings/settings.h"

typedef struct {
    const char *rule;
    const char *reason;
} Change;

typedef VEC(Change) Changes;

// Finding the host compiler costs system calls, so it waits until somebody asks.
typedef struct {
    bool is_assumed;
    bool is_known;
    const char *ccbin; // that it was found for
    Host host;
} HostSlot;

typedef struct Rule Rule;

// What the rules see and change. A rule touches nothing else: it learns about the machine through
// `ask` and facts/, and whatever must be done it leaves here for the run.
typedef struct {
    const Settings *settings;
    const Toolkit *toolkit;
    const Surroundings *ask;
    Command *command; // its dialect has the platform, which --assume may have chosen
    Probe probe;
    bool is_explained;   // by --explain, so nothing will run
    bool steps_are_seen; // in a real run the steps come back through the shim, if the flags allow
    HostSlot *host_slot;

    const Rule *rule; // the one being applied
    Changes changes;
    Variables environment; // for nvcc
    StoredFiles files;     // to write before nvcc runs
    Strings warnings;      // to print before nvcc runs
    bool has_stub_work;    // see Plan
    const char *error;
} Call;

enum {
    RULE_OPT_IN = 1 << 0,        // off until `enable` names it
    RULE_NOT_IN_PROBES = 1 << 1, // a feature check must not pass because a flag was dropped
    RULE_MENDS_WORDS = 1 << 3,   // runs before the users' rules, which see flags as they were spelt
    RULE_REPAIRS = 1 << 2, // runs also on a command with a flaw; the engine sets it for repairs
};

// A table of rules ends with a zeroed one.
struct Rule {
    const char *name;
    const char *summary;
    unsigned traits;
    // Edits call->command and reports what it did. The command is reparsed afterwards.
    void (*apply)(Call *call);
    const struct DataRule *data; // for a rule that an INI section defines
};

// Records a change under the current rule's name, for --explain.
void call_report(Call *call, const char *format, ...) PRINTF_LIKE(2, 3);
// Stops the call: nothing is compiled, and no other rule runs. The first error stands.
void call_fail(Call *call, const char *format, ...) PRINTF_LIKE(2, 3);
// Applies the edits so far, for a rule that needs to see its own. False after an error.
bool call_reparse(Call *call);
// The host compiler for the command as it stands.
Host call_host(const Call *call);

static inline unsigned call_cuda(const Call *call) { // to compare with VERSION(12, 8)
    return version_number(call->toolkit->version);
}

static inline Platform call_platform(const Call *call) {
    return call->command->dialect.platform;
}
