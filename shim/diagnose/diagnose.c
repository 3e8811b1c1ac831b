#include "diagnose/diagnose.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "base/file.h"
#include "base/message.h"
#include "commands.h"
#include "diagnose/details.h"
#include "repairs/repairs.h"

enum {
    MOST_NOTED = 2, // later errors mostly follow from the first
    BLOCK = 128 * 1024,
};

// nvcc says nothing at all when a step's command line is too long to start.
static Findings silent_failure(const Plan *plan, Diagnoses diagnoses) {
    Findings findings = {0};
    if (repairs_overflows_step(&plan->command))
        VEC_PUSH(&findings, (Finding){diagnoses_find(diagnoses, "command-too-long"), 0, ""});
    return findings;
}

static bool note_finding(const Finding *finding, const Plan *plan) {
    Advice advice = details_advise(finding, plan);
    if (!advice.cause)
        return false;
    message_note("%s", advice.cause);
    message_note("%s", advice.remedy);
    if (advice.offers.count)
        message_note("or %s", text_join(advice.offers, ", or "));
    return true;
}

void diagnose_failure(const Plan *plan, Buffer errors) {
    Diagnoses diagnoses = diagnoses_built_in();
    // Under --run, the user's program has written to the same stream.
    Scan *scan = scan_start(diagnoses, plan->runs_program ? SOURCE_LOG : SOURCE_NVCC);
    scan_add(scan, errors.items, errors.count);
    Findings findings = scan_finish(scan);
    if (!errors.count)
        findings = silent_failure(plan, diagnoses);
    unsigned noted = 0;
    for (size_t i = 0; i < findings.count && noted < MOST_NOTED; i++)
        noted += note_finding(&findings.items[i], plan);
    if (noted)
        message_note("the nvcc that ran is %s, CUDA %s, found by %s", plan->toolkit.nvcc,
                     version_text(plan->toolkit.version), plan->toolkit.found_by);
}

static bool is_compressed(const char *start, size_t size) {
    static const char *const marks[] = {"\x1F\x8B\x08", "PK\x03\x04", "\x28\xB5\x2F\xFD",
                                        "\xFD\x37zXZ"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (size >= strlen(marks[i]) && !memcmp(start, marks[i], strlen(marks[i])))
            return true;
    return false;
}

static Findings scan_log(int file, const char *name) {
    Scan *scan = scan_start(diagnoses_built_in(), SOURCE_LOG);
    char *block = arena_alloc(BLOCK);
    for (bool is_first = true;; is_first = false) {
        int64_t size = file_read_at(file, block, BLOCK, -1);
        if (size == 0 || size == UV_EOF)
            return scan_finish(scan);
        if (size < 0)
            message_fatal("cannot read %s: %s", name, uv_strerror((int)size));
        if (is_first && is_compressed(block, (size_t)size))
            message_fatal("%s is compressed; unpack it into `nvcc-shim --diagnose`", name);
        scan_add(scan, block, (size_t)size);
    }
}

static void print_finding(const Finding *finding, const char *name) {
    Advice advice = details_advise(finding, NULL);
    printf("%s:%" PRIu64 ": %s\n", name, finding->line, finding->excerpt);
    printf("    cause:  %s [%s]\n", advice.cause, finding->diagnosis->name);
    printf("    remedy: %s\n", advice.remedy);
    if (advice.repair)
        printf("    or:     build through nvcc-shim, whose rule %s repairs this\n", advice.repair);
    VEC_EACH (offer, &advice.offers)
        printf("    or:     through nvcc-shim, %s\n", *offer);
}

int diagnose_command(Strings arguments) {
    if (arguments.count > 1)
        message_fatal("--diagnose reads one log; for several, pipe them in together");
    bool is_stdin = !arguments.count || text_equal(arguments.items[0], "-");
    const char *name = is_stdin ? "stdin" : arguments.items[0];
    int file = is_stdin ? FILE_STDIN : file_open(name, UV_FS_O_RDONLY, 0);
    if (file < 0)
        message_fatal("cannot read %s: %s", name, uv_strerror(file));

    Findings findings = scan_log(file, name);
    VEC_EACH (finding, &findings)
        print_finding(finding, name);
    if (!findings.count)
        printf("%s: no known failure was found\n", name);
    return 0;
}
