#include "run/journal.h"

#include <string.h>

#include "base/file.h"

enum { NAME, PROGRAM, PRODUCT, SOURCE, OUTPUT, ERRORS, PART_COUNT };

// The parts follow it, back to back.
typedef struct {
    uint64_t sizes[PART_COUNT];
    Ending ending;
    StepCost cost;
    uint64_t weak_stubs;
} Header;

bool journal_add(const char *path, const JournalEntry *entry) {
    const char *parts[PART_COUNT] = {entry->name,   entry->program,      entry->product,
                                     entry->source, entry->output.items, entry->errors.items};
    Header header = {
        .sizes = {strlen(entry->name), strlen(entry->program), strlen(entry->product),
                  strlen(entry->source), entry->output.count, entry->errors.count},
        .ending = entry->ending,
        .cost = entry->cost,
        .weak_stubs = entry->weak_stubs,
    };
    Buffer bytes = {0};
    buffer_add(&bytes, &header, sizeof header);
    for (size_t i = 0; i < PART_COUNT; i++)
        buffer_add(&bytes, parts[i], header.sizes[i]);

    // One appending write, so that steps that end together do not mix.
    int file = path ? file_open(path, UV_FS_O_WRONLY | UV_FS_O_APPEND, 0) : -1;
    if (file < 0)
        return false;
    bool written = file_write_at(file, bytes.items, bytes.count, -1);
    file_close(file);
    return written;
}

Journal journal_read(const char *path) {
    Buffer bytes = {0};
    if (path)
        file_read(path, SIZE_MAX, &bytes);
    Journal journal = {0};
    for (size_t at = 0; bytes.count - at >= sizeof(Header);) {
        Header header;
        memcpy(&header, bytes.items + at, sizeof header);
        at += sizeof header;
        Buffer parts[PART_COUNT] = {0};
        for (size_t i = 0; i < PART_COUNT; at += header.sizes[i++]) {
            if (header.sizes[i] > bytes.count - at)
                return journal;
            buffer_add(&parts[i], bytes.items + at, header.sizes[i]);
        }
        VEC_PUSH(&journal,
                 (JournalEntry){parts[NAME].items, parts[PROGRAM].items, parts[PRODUCT].items,
                                parts[SOURCE].items, header.ending, header.cost, header.weak_stubs,
                                parts[OUTPUT], parts[ERRORS]});
    }
    return journal;
}

void journal_print(const JournalEntry *entry) {
    file_write_at(FILE_STDOUT, entry->output.items, entry->output.count, -1);
    file_write_at(FILE_STDERR, entry->errors.items, entry->errors.count, -1);
}
