#include "run/journal.h"

#include <string.h>

#include "base/arena.h"
#include "os/file.h"

typedef enum { BRIEFING, OUTPUT, ERRORS, PRINTED, FINISHED, KIND_COUNT } Kind;

enum { LARGEST_RECORD = 64 << 20 };

// Its content follows it. Only one program ever reads a journal, so structs are stored as they are.
typedef struct {
    uint32_t kind;
    int32_t attempt;
    uint64_t size;
} Header;

typedef struct {
    Header header;
    int64_t content_at;
} Record;

static int journal = -1;

// One appending write, so that steps that run together do not mix.
static bool append(Kind kind, int attempt, const void *content, size_t size) {
    ArenaMark before = arena_mark();
    Buffer bytes = {0};
    buffer_add(&bytes, &(Header){kind, attempt, size}, sizeof(Header));
    buffer_add(&bytes, content, size);
    bool written = journal >= 0 && file_write_at(journal, bytes.items, bytes.count, -1);
    arena_release(before);
    return written;
}

// Start with a zeroed record. False at the end.
static bool next(Record *record) {
    int64_t at = record->content_at + (int64_t)record->header.size;
    record->content_at = at + (int64_t)sizeof(Header);
    return file_read_at(journal, &record->header, sizeof(Header), at) == sizeof(Header) &&
           record->header.kind < KIND_COUNT && record->header.size <= LARGEST_RECORD;
}

static Buffer content_of(Record record) {
    size_t size = record.header.size;
    char *bytes = arena_alloc(size + 1);
    int64_t got = file_read_at(journal, bytes, size, record.content_at);
    return (Buffer){bytes, got > 0 ? (size_t)got : 0, size + 1};
}

// A struct, and then the texts that its fields point to.
static bool append_struct(Kind kind, const void *value, size_t size, const char **const *texts) {
    Buffer content = {0};
    buffer_add(&content, value, size);
    for (; *texts; texts++)
        if (**texts)
            buffer_add(&content, **texts, strlen(**texts) + 1);
    return append(kind, 0, content.items, content.count);
}

static bool read_struct(Record record, void *value, size_t size, const char **const *texts) {
    Buffer content = content_of(record);
    if (content.count != record.header.size || content.count < size)
        return false;
    memcpy(value, content.items, size);
    for (size_t at = size; *texts; texts++) {
        if (!**texts)
            continue;
        **texts = content.items + (at < content.count ? at : content.count);
        at += strlen(**texts) + 1;
    }
    return true;
}

#define BRIEFING_TEXTS(briefing)                                                                   \
    (const char **const[]) {                                                                       \
        &(briefing)->source, &(briefing)->terminal, &(briefing)->settings.state_dir,               \
            &(briefing)->settings.ledger_dir, NULL                                                 \
    }
#define ENTRY_TEXTS(entry)                                                                         \
    (const char **const[]) {                                                                       \
        &(entry)->name, &(entry)->program, &(entry)->product, &(entry)->source, &(entry)->input,   \
            &(entry)->host_source, &(entry)->aliases, NULL                                         \
    }

int journal_create(const Briefing *briefing) {
    Briefing stored = *briefing;
    const Settings *all = &briefing->settings;
    stored.settings = (Settings){.memory = all->memory,
                                 .jobs = all->jobs,
                                 .stub_mode = all->stub_mode,
                                 .state_dir = all->state_dir,
                                 .ledger_dir = all->ledger_dir};
    journal = os_scratch_file();
    if (!append_struct(BRIEFING, &stored, sizeof stored, BRIEFING_TEXTS(&stored)))
        journal = -1;
    return journal;
}

bool journal_open(const char *path, Briefing *briefing) {
    if (journal >= 0)
        file_close(journal);
    journal = file_open(path, OPEN_READ_WRITE | OPEN_APPEND, 0);
    Record first = {0};
    return next(&first) && first.header.kind == BRIEFING &&
           read_struct(first, briefing, sizeof *briefing, BRIEFING_TEXTS(briefing));
}

// What an attempt that was given up has printed is not wanted once there is a later one.
static void note_attempt(int attempt) {
    static int latest;
    if (latest && latest != attempt)
        append(PRINTED, latest, "", 0);
    latest = attempt;
}

static bool hold(int attempt, int stream, const char *bytes, size_t size) {
    note_attempt(attempt);
    return append(stream == FILE_STDOUT ? OUTPUT : ERRORS, attempt, bytes, size);
}

Step journal_step(const Briefing *briefing, Strings argv) {
    // What a step prints is held back until it ends, so that an attempt that is given up is silent.
    return (Step){
        .launch = {.argv = argv,
                   .output = briefing->once ? INHERIT : HOLD,
                   .errors = briefing->once ? RELAY : HOLD,
                   .errors_on_terminal = briefing->terminal,
                   .hold = hold},
        .source = briefing->source,
        .flags_hash = briefing->flags_hash,
        .call = briefing->began,
        .once = briefing->once,
        .terminal = -1,
    };
}

bool journal_add(const JournalEntry *entry) {
    JournalEntry stored = *entry;
    note_attempt(entry->attempt);
    return append_struct(FINISHED, &stored, sizeof stored, ENTRY_TEXTS(&stored));
}

Journal journal_read(void) {
    Journal entries = {0};
    for (Record record = {0}; next(&record);) {
        JournalEntry entry;
        if (record.header.kind == FINISHED &&
            read_struct(record, &entry, sizeof entry, ENTRY_TEXTS(&entry)))
            VEC_PUSH(&entries, entry);
    }
    return entries;
}

static bool is_printable(Record record) {
    return record.header.kind == OUTPUT || record.header.kind == ERRORS;
}

void journal_print(int attempt, Buffer *errors) {
    for (Record record = {0}; next(&record);) {
        if (!is_printable(record) || record.header.attempt != attempt)
            continue;
        ArenaMark before = arena_mark();
        Buffer block = content_of(record);
        bool is_error = record.header.kind == ERRORS;
        file_write_at(is_error ? FILE_STDERR : FILE_STDOUT, block.items, block.count, -1);
        if (is_error && errors && errors->count < STREAM_KEPT)
            buffer_add(errors, block.items, block.count);
        else
            arena_release(before);
    }
    append(PRINTED, attempt, "", 0);
}

static bool was_printed(int attempt) {
    for (Record record = {0}; next(&record);)
        if (record.header.kind == PRINTED && record.header.attempt == attempt)
            return true;
    return false;
}

void journal_print_rest(void) {
    VEC(int) attempts = {0};
    for (Record record = {0}; next(&record);) {
        bool is_new = is_printable(record);
        VEC_EACH (attempt, &attempts)
            is_new &= *attempt != record.header.attempt;
        if (is_new)
            VEC_PUSH(&attempts, record.header.attempt);
    }
    VEC_EACH (attempt, &attempts)
        if (!was_printed(*attempt))
            journal_print(*attempt, NULL);
}
