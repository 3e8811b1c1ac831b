// Two files that are appended to in turn: when the new one is full, it replaces the old.
#include "schedule/diary.h"

#include <math.h>

#include "os/file.h"
#include "os/path.h"
#include "os/system.h"
#include "state/folder.h"
#include "state/record.h"

static const char *const file_names[] = {"diary-1", "diary-1.old"};

enum { FULL_SIZE = 16 << 20, STORED_SIZE = RECORD_SIZE(DiaryEntry) };

// A quiet spell this long ends a build. Under make or ninja, other work may fill a longer one.
static double longest_gap(const DiaryEntry *entry) {
    return entry->build ? 3600 : 30;
}

void diary_add(const char *state_dir, const DiaryEntry *entry) {
    const char *folder = state_folder(state_dir);
    const char *path = folder ? path_join(folder, file_names[0]) : NULL;
    int flags = OPEN_READ_WRITE | OPEN_APPEND | OPEN_CREATE;
    int file = path ? os_open_private(path, flags) : -1;
    if (file < 0 && path && os_make_private_file(path))
        file = os_open_private(path, flags);
    if (file < 0)
        return;
    record_write(file, -1, entry, sizeof *entry);
    bool full = file_size(file) > FULL_SIZE;
    file_close(file);
    if (full)
        file_rename(path, path_join(folder, file_names[1]));
}

// Reads backwards, so the time taken follows the last build's size. False once that build is whole.
static bool collect(int file, DiaryEntries *build, double *began) {
    char block[256 * STORED_SIZE];
    for (int64_t end = (int64_t)file_size(file); end >= STORED_SIZE;) {
        int64_t size =
            end < (int64_t)sizeof block ? end - end % STORED_SIZE : (int64_t)sizeof block;
        end -= size;
        if (file_read_at(file, block, (size_t)size, end) != size)
            return false;
        for (int64_t at = size - STORED_SIZE; at >= 0; at -= STORED_SIZE) {
            DiaryEntry entry;
            if (!record_unpack(block + at, &entry, sizeof entry))
                continue;
            entry.source[sizeof entry.source - 1] = entry.step[sizeof entry.step - 1] = '\0';
            if (build->count && entry.ended < *began - longest_gap(build->items))
                return false;
            if (build->count && entry.build != build->items[0].build)
                continue;
            *began = fmin(*began, entry.ended - entry.ran - entry.waited);
            VEC_PUSH(build, entry);
        }
    }
    return true;
}

DiaryEntries diary_last_build(const char *state_dir) {
    DiaryEntries build = {0};
    double began = INFINITY;
    const char *folder = state_folder(state_dir);
    bool more = folder;
    for (size_t i = 0; more && i < 2; i++) {
        int file = os_open_private(path_join(folder, file_names[i]), OPEN_READ);
        if (file < 0)
            continue;
        more = collect(file, &build, &began);
        file_close(file);
    }
    return build;
}
