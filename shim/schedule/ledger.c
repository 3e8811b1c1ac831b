#include "schedule/ledger.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "base/arena.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/message.h"
#include "os/path.h"
#include "os/system.h"
#include "state/folder.h"
#include "state/record.h"
#include "state/store.h"

typedef struct {
    double heard;
    Seat seat;
} Entry;

// The file holds the gate's number, the notes, the samples, and then the seats.
enum {
    NOTES_AT = sizeof(uint32_t),
    SAMPLES_AT = NOTES_AT + RECORD_SIZE(Notes),
    SEATS_AT = SAMPLES_AT + RECORD_SIZE(Samples),
    MOST_SEATS = 16384,
    GATES = 1024,
    GATE_PATIENCE_MS = 100,
    TRIAL_LOCK = MOST_SEATS + GATES,
    // A new ledger takes room for some seats at once, so that it goes on working on a full disk.
    FIRST_SIZE = SEATS_AT + 60 * RECORD_SIZE(Entry),
};

static const char name_prefix[] = "ledger-";

double monotonic_seconds_at(uint64_t nanoseconds) {
    static double offset;
    static bool is_known;
    if (!is_known)
        offset = os_clock_offset();
    is_known = true;
    return (double)nanoseconds / 1e9 - offset;
}

double monotonic_seconds(void) {
    return monotonic_seconds_at(clock_nanoseconds());
}

Strings ledger_roots(const Settings *settings) {
    Strings candidates = STRINGS(settings->ledger_dir, os_local_folder());
    strings_append(&candidates, os_spare_local_folders());
    if (settings->state_dir)
        strings_push(&candidates, settings->state_dir);
    strings_push(&candidates, os_temporary_folder());
    Strings roots = {0};
    VEC_EACH (root, &candidates)
        if (*root && !strings_contain(roots, *root))
            strings_push(&roots, *root);
    return roots;
}

static bool take_room(Ledger *ledger) {
    ledger_lock(ledger);
    uint64_t size = file_size(ledger->file);
    bool has_room = size >= FIRST_SIZE || file_write_at(ledger->file, arena_alloc(FIRST_SIZE),
                                                        FIRST_SIZE - size, (int64_t)size);
    ledger_unlock(ledger);
    // Each start of a host and each container has a ledger of its own.
    store_sweep(ledger->root);
    return has_room;
}

static bool is_usable(Ledger *ledger) {
    if (ledger->file < 0 || os_try_lock(ledger->file, TRIAL_LOCK) == LOCK_UNSUPPORTED)
        return false;
    return file_size(ledger->file) >= FIRST_SIZE || (!ledger->only_looks && take_room(ledger));
}

// A system's folder that is missing must not be made as one user's own.
static bool may_try(Strings roots, const char *const *root) {
    return root == roots.items || file_is_folder(*root);
}

static Ledger open_first(Strings roots, uint64_t memory_pool, bool only_looks) {
    const char *name = text_format("%s2-%016" PRIx64, name_prefix, memory_pool);
    Ledger ledger = {.name = name, .file = -1, .number = -1, .only_looks = only_looks};
    VEC_EACH (root, &roots) {
        if (!may_try(roots, root))
            continue;
        ledger.root = *root;
        ledger.file = only_looks ? state_open_existing(*root, name) : state_open(*root, name);
        if (is_usable(&ledger))
            break;
        ledger_close(&ledger);
    }
    return ledger;
}

Ledger ledger_find(Strings roots, uint64_t memory_pool) {
    return open_first(roots, memory_pool, false);
}

Ledger ledger_look(Strings roots, uint64_t memory_pool) {
    return open_first(roots, memory_pool, true);
}

Ledger ledger_open(const char *root, uint64_t memory_pool) {
    return ledger_find(root ? STRINGS(root) : (Strings){0}, memory_pool);
}

// An empty file needs neither a lock nor room. A build that has no identity is told once an hour.
static bool is_first_to_warn(Strings roots, uint64_t build) {
    const char *name =
        text_format("%snone-%" PRIx64, name_prefix, build ? build : (uint64_t)time(NULL) / 3600);
    VEC_EACH (root, &roots) {
        Mark mark = may_try(roots, root) ? state_mark(*root, name) : MARK_FAILED;
        if (mark == MARK_MADE)
            store_sweep(*root);
        if (mark != MARK_FAILED)
            return mark == MARK_MADE;
    }
    return true;
}

void ledger_warn_of_none(Strings roots, uint64_t build) {
    int stream = message_uncached_stream();
    if (stream < 0 || !is_first_to_warn(roots, build))
        return;
    const char *text = text_format(
        "nvcc-shim: warning: compiles are not scheduled, so a high -j can run out of memory: none "
        "of %s offers a private folder with free space and file locks; set NVCC_SHIM_STATE_DIR to "
        "one that does\n",
        text_join(roots, ", "));
    file_write_at(stream, text, strlen(text), -1);
}

void ledger_close(Ledger *ledger) {
    if (ledger->file >= 0)
        file_close(ledger->file);
    ledger->file = -1;
}

void ledger_lock(Ledger *ledger) {
    uint32_t waited_for = 0;
    for (int waited_ms = 0; ledger->file >= 0; waited_ms++) {
        uint32_t turn = 0;
        file_read_at(ledger->file, &turn, sizeof turn, 0);
        if (turn != waited_for)
            waited_ms = 0;
        waited_for = turn;
        ledger->gate = MOST_SEATS + turn % GATES;
        LockResult result = os_try_lock(ledger->file, ledger->gate);
        if (result == LOCK_TAKEN)
            return;
        // A holder that takes this long has been stopped, so everybody moves on to the next gate.
        turn++;
        if (result == LOCK_UNSUPPORTED ||
            (waited_ms >= GATE_PATIENCE_MS && !file_write_at(ledger->file, &turn, sizeof turn, 0)))
            ledger_close(ledger);
        clock_sleep(1);
    }
}

void ledger_unlock(const Ledger *ledger) {
    if (ledger->file >= 0)
        os_unlock(ledger->file, ledger->gate);
}

static int64_t seat_offset(int64_t number) {
    return SEATS_AT + number * (int64_t)RECORD_SIZE(Entry);
}

static void clear_seat(const Ledger *ledger, int64_t number) {
    static const char nothing[sizeof(uint64_t)];
    file_write_at(ledger->file, nothing, sizeof nothing, seat_offset(number));
}

static bool clear_if_dead(const Ledger *ledger, uint32_t number) {
    bool dead = !os_is_locked_by_other(ledger->file, number);
    if (dead && !ledger->only_looks)
        clear_seat(ledger, number);
    return dead;
}

typedef VEC(Entry) Entries;

static Entries read_entries(const Ledger *ledger) {
    Entries entries = {0};
    char block[64 * RECORD_SIZE(Entry)];
    for (int64_t size = sizeof block; size == sizeof block && entries.count < MOST_SEATS;) {
        size = file_read_at(ledger->file, block, sizeof block, seat_offset((int64_t)entries.count));
        for (int64_t at = 0; at + (int64_t)RECORD_SIZE(Entry) <= size;
             at += (int64_t)RECORD_SIZE(Entry)) {
            Entry entry;
            record_unpack(block + at, &entry, sizeof entry);
            VEC_PUSH(&entries, entry);
        }
    }
    return entries;
}

Claims ledger_read(const Ledger *ledger, double patience) {
    Claims claims = {0};
    Entries entries = read_entries(ledger);
    double now = monotonic_seconds();
    for (uint32_t number = 0; number < entries.count; number++) {
        const Entry *entry = &entries.items[number];
        if (entry->seat.state == SEAT_EMPTY || entry->seat.tool >= TOOL_COUNT ||
            number == ledger->number)
            continue;
        double beat = (seat_has_started(&entry->seat) ? STARTED_BEAT_MS : WAITING_BEAT_MS) / 1e3;
        double overdue = fabs(now - entry->heard) - beat;
        if ((overdue > 0 && clear_if_dead(ledger, number)) || overdue > patience)
            continue;
        VEC_PUSH(&claims, (Claim){.seat = &entry->seat, .number = number});
    }
    return claims;
}

static void take_seat(Ledger *ledger) {
    Entries entries = read_entries(ledger);
    for (uint32_t number = 0; number < MOST_SEATS; number++) {
        bool listed = number < entries.count && entries.items[number].seat.state != SEAT_EMPTY;
        if (!listed && os_try_lock(ledger->file, number) == LOCK_TAKEN) {
            ledger->number = number;
            return;
        }
    }
    ledger_close(ledger);
}

void ledger_publish(Ledger *ledger, const Seat *seat) {
    if (ledger->file >= 0 && ledger->number < 0)
        take_seat(ledger);
    if (ledger->file < 0)
        return;
    Entry entry = {monotonic_seconds(), *seat};
    if (seat->state == SEAT_EMPTY)
        clear_seat(ledger, ledger->number);
    else
        record_write(ledger->file, seat_offset(ledger->number), &entry, sizeof entry);
}

static const char *bell_path(const Ledger *ledger, int64_t number) {
    const char *folder = ledger->file >= 0 ? state_folder(ledger->root) : NULL;
    return folder ? path_join(folder, text_format("%s.%" PRId64, ledger->name, number)) : NULL;
}

Wakeup *ledger_listen(const Ledger *ledger) {
    const char *path = bell_path(ledger, ledger->number);
    return path ? os_wakeup_listen(path) : NULL;
}

bool ledger_ring(const Ledger *ledger, uint32_t number) {
    if (clear_if_dead(ledger, number))
        return false;
    const char *path = bell_path(ledger, number);
    if (path)
        os_wakeup_send(path);
    return true;
}

Notes ledger_notes(const Ledger *ledger) {
    Notes notes;
    record_read(ledger->file, NOTES_AT, &notes, sizeof notes);
    return notes;
}

bool ledger_write_notes(const Ledger *ledger, const Notes *notes) {
    return record_write(ledger->file, NOTES_AT, notes, sizeof *notes);
}

void ledger_samples(const Ledger *ledger, Samples *samples) {
    record_read(ledger->file, SAMPLES_AT, samples, sizeof *samples);
}

void ledger_write_samples(const Ledger *ledger, const Samples *samples) {
    record_write(ledger->file, SAMPLES_AT, samples, sizeof *samples);
}
