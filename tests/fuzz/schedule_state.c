// The ledger, history, diary and journal: as raw bytes, and as records with right checksums, which
// a fuzzer would never find.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/json.h"
#include "commands/commands.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "run/journal.h"
#include "schedule/diary.h"
#include "schedule/review.h"
#include "state/folder.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static char root[] = "/dev/shm/shim-fuzz-XXXXXX";

static void remove_root(void) {
    folder_remove(root);
}

static void fill(void *record, size_t size, const uint8_t *bytes, size_t available, size_t from) {
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)record)[i] = available ? bytes[(from + i) % available] : 0;
}

static void overwrite(const char *name, const uint8_t *bytes, size_t size) {
    if (!state_write(root, name, bytes, size))
        abort();
}

static void review(const uint8_t *bytes, size_t size) {
    overwrite(ledger_open(NULL, 1).name, bytes, size);
    Ledger owners[6];
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        Seat seat;
        fill(&seat, sizeof seat, bytes, size, i * sizeof seat);
        seat.state %= 5;
        seat.tool %= TOOL_COUNT + 1;
        owners[i] = ledger_open(root, 1);
        ledger_publish(&owners[i], &seat);
    }
    Ledger ledger = ledger_open(root, 1);
    Samples *samples = NEW(Samples);
    fill(samples, sizeof *samples, bytes, size, 1);
    ledger_write_samples(&ledger, samples);
    Notes notes;
    fill(&notes, sizeof notes, bytes, size, 2);

    Budget budget = schedule_budget(&(Settings){0});
    Claims claims = review_seats(&ledger, &budget, NULL, &notes);
    VEC_EACH (claim, &claims)
        claim_describe(claim);
    if (review_interval_ms(notes.spare) > STARTED_BEAT_MS)
        abort();
    ledger_close(&ledger);
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        ledger_close(&owners[i]);
}

static void report(const uint8_t *bytes, size_t size) {
    overwrite("diary-1", bytes, size);
    journal_open(path_join(state_folder(root), "diary-1"), &(Briefing){0});
    journal_read();
    for (size_t at = 0; at < size; at += sizeof(DiaryEntry)) {
        DiaryEntry entry;
        fill(&entry, sizeof entry, bytes, size, at);
        diary_add(root, &entry);
    }
    report_command(STRINGS("--trace", "/dev/null"));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (strstr(root, "XXXXXX")) {
        if (!mkdtemp(root) || atexit(remove_root) != 0)
            abort();
        env_set("NVCC_SHIM_STATE_DIR", root);
        json_use_arena();
    }
    ArenaMark start = arena_mark();
    review(bytes, size);
    report(bytes, size);
    overwrite("history-1", bytes, size);
    history_learn(root, (HistoryKey){1, 2}, 0, (Curve){7, 1, 2});
    if (history_find(root, (HistoryKey){1, 2}, 0).peak != 7)
        abort();
    arena_release(start);
    return 0;
}
