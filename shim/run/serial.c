#include "run/serial.h"

#include <string.h>

#include "base/arena.h"
#include "os/child.h"
#include "os/file.h"
#include "os/handoff.h"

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

void serial_print_own(const Child *nvcc) {
    file_write_at(FILE_STDOUT, nvcc->output.items, nvcc->output.count, -1);
    file_write_at(FILE_STDERR, nvcc->errors.items, nvcc->errors.count, -1);
}

bool serial_was_stopped(const Child *nvcc) {
    const char *said = buffer_text(nvcc->errors);
    return nvcc->ending.signal || strstr(said, "nvcc: Terminated") ||
           strstr(said, "nvcc: Interrupt");
}

bool serial_print(Strings serial_argv, Child *nvcc, Journal journal) {
    size_t spoke = 0;
    bool step_failed = false;
    VEC_EACH (step, &journal) {
        spoke += step->has_printed;
        step_failed |= !ending_is_success(step->ending);
    }
    bool succeeded = ending_is_success(nvcc->ending);
    bool was_stopped = serial_was_stopped(nvcc);
    // One of the steps that do not come through the shim has failed, or nvcc itself has.
    if (!succeeded && !step_failed && !was_stopped)
        return false;
    if ((spoke > 1 || step_failed) && !sort_as_listed(serial_argv, &journal) && !succeeded &&
        !was_stopped)
        return false;

    if (step_failed)
        nvcc->errors = without_repeats(nvcc->errors);
    serial_print_own(nvcc);
    VEC_EACH (step, &journal) {
        if (step->has_printed)
            journal_print(step->attempt, &nvcc->errors);
        if (!ending_is_success(step->ending))
            nvcc->ending =
                (Ending){.code = step->ending.signal ? 128 + (uint32_t)step->ending.signal
                                                     : step->ending.code};
    }
    return true;
}
