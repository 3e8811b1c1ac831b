#include "run/serial.h"

#include <string.h>

#include "base/arena.h"
#include "base/process.h"
#include "commands.h"

static bool has_spoken(const JournalEntry *step) {
    return step->output.count || step->errors.count;
}

// Puts the steps in the order that a dry run lists them, up to the first that failed or did not
// run. Returns false in the second case.
static bool sort_as_listed(Strings serial_argv, Journal *journal) {
    Strings argv = STRINGS(serial_argv.items[0], "--dryrun");
    strings_append(&argv, strings_after(serial_argv, 1));
    Answer listing = process_ask(argv, -1);
    Strings lines = text_split(buffer_text(listing.errors), "\n");
    Journal sorted = {0};
    bool *listed = arena_alloc(journal->count);
    VEC_EACH (line, &lines) {
        const char *command = strstr(*line, " " STEP_COMMAND " ");
        if (!command)
            continue;
        size_t i = 0;
        while (i < journal->count && (listed[i] || !strstr(command, journal->items[i].program) ||
                                      !strstr(command, journal->items[i].product)))
            i++;
        if (i == journal->count)
            return false;
        listed[i] = true;
        VEC_PUSH(&sorted, journal->items[i]);
        if (!ending_is_success(journal->items[i].ending))
            break;
    }
    if (sorted.count)
        *journal = sorted;
    return sorted.count;
}

// The shell reports a step's death itself, and so once for each architecture.
static Buffer without_repeats(Buffer text) {
    Strings seen = {0};
    Buffer kept = {0};
    Strings lines = text_split(buffer_text(text), "\n");
    VEC_EACH (line, &lines) {
        if (!strings_contain(seen, *line))
            buffer_format(&kept, "%s\n", *line);
        strings_push(&seen, *line);
    }
    return kept;
}

bool serial_outcome(Strings serial_argv, const Child *nvcc, Journal journal, JournalEntry *serial) {
    size_t spoke = 0;
    bool step_failed = false;
    VEC_EACH (step, &journal) {
        spoke += has_spoken(step);
        step_failed |= !ending_is_success(step->ending);
    }
    bool succeeded = ending_is_success(nvcc->ending);
    const char *said = buffer_text(nvcc->errors);
    bool was_stopped =
        nvcc->ending.signal || strstr(said, "nvcc: Terminated") || strstr(said, "nvcc: Interrupt");
    // One of the steps that do not come through the shim has failed, or nvcc itself has.
    if (!succeeded && !step_failed && !was_stopped)
        return false;
    if ((spoke > 1 || step_failed) && !sort_as_listed(serial_argv, &journal) && !succeeded &&
        !was_stopped)
        return false;

    *serial = (JournalEntry){.ending = nvcc->ending, .output = nvcc->output};
    serial->errors = step_failed ? without_repeats(nvcc->errors) : nvcc->errors;
    VEC_EACH (step, &journal) {
        buffer_add(&serial->output, step->output.items, step->output.count);
        buffer_add(&serial->errors, step->errors.items, step->errors.count);
        if (!ending_is_success(step->ending))
            serial->ending =
                (Ending){.code = step->ending.signal ? 128 + (uint32_t)step->ending.signal
                                                     : step->ending.code};
    }
    return true;
}
