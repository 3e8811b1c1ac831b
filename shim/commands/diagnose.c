// --diagnose: explains the known failures in a log.
#include "diagnose/diagnose.h"
#include "commands/commands.h"

enum { BLOCK = 128 << 10 };

static bool is_compressed(const char *start, size_t size) {
    static const char *const marks[] = {"\x1F\x8B\x08", "PK\x03\x04", "\x28\xB5\x2F\xFD",
                                        "\xFD\x37zXZ"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (size >= strlen(marks[i]) && !memcmp(start, marks[i], strlen(marks[i])))
            return true;
    return false;
}

static ScanMatches scan_log(int file, const char *name) {
    Scan *scan = scan_start(diagnoses_built_in(), SOURCE_LOG);
    char *block = arena_alloc(BLOCK);
    for (bool is_first = true;; is_first = false) {
        int64_t size = file_read_at(file, block, BLOCK, -1);
        if (size == 0 || size == OS_EOF)
            return scan_finish(scan);
        if (size < 0)
            message_fatal("cannot read %s: %s", name, error_text((int)size));
        if (is_first && is_compressed(block, (size_t)size))
            message_fatal("%s is compressed; unpack it into `nvcc-shim --diagnose`", name);
        scan_add(scan, block, (size_t)size);
    }
}

static void print_match(const ScanMatch *match, const char *name) {
    Explanation note = diagnose_explain(match, NULL);
    printf("%s:%" PRIu64 ": %s\n", name, match->line, match->excerpt);
    printf("    cause:  %s [%s]\n", note.cause, match->diagnosis->name);
    printf("    remedy: %s\n", note.remedy);
    if (note.repair)
        printf("    or:     build through nvcc-shim, whose rule %s repairs this\n", note.repair);
    VEC_EACH (offer, &note.offers)
        printf("    or:     through nvcc-shim, %s\n", *offer);
}

int diagnose_command(Strings arguments) {
    if (arguments.count > 1)
        message_fatal("--diagnose reads one log; for several, pipe them in together");
    bool is_stdin = !arguments.count || text_equal(arguments.items[0], "-");
    const char *name = is_stdin ? "stdin" : arguments.items[0];
    int file = is_stdin ? FILE_STDIN : file_open(name, OPEN_READ, 0);
    if (file < 0)
        message_fatal("cannot read %s: %s", name, error_text(file));

    ScanMatches matches = scan_log(file, name);
    VEC_EACH (match, &matches)
        print_match(match, name);
    if (!matches.count)
        printf("%s: no known failure was found\n", name);
    return 0;
}
