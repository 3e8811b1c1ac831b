#include "smoke/store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/arena.h"
#include "base/file.h"
#include "base/path.h"
#include "base/state.h"

enum { MOST_FILES = 2000, FILES_KEPT = 1500 };

typedef struct {
    const char *path;
    int64_t written;
} Dated;

const char *store_name(uint64_t key, const char *kind) {
    return text_format("smoke-%016" PRIx64 ".%s", key, kind);
}

Strings store_names(const char *root, const char *kind) {
    const char *folder = state_folder(root);
    const char *glob = text_format("smoke-*.%s", kind);
    Strings all = folder ? folder_list(folder) : (Strings){0};
    Strings names = {0};
    VEC_EACH (name, &all)
        if (text_matches(*name, glob))
            strings_push(&names, *name);
    return names;
}

static int newest_first(const void *a, const void *b) {
    int64_t first = ((const Dated *)a)->written;
    int64_t second = ((const Dated *)b)->written;
    return (first < second) - (first > second);
}

static void prune(const char *root) {
    Strings names = store_names(root, "*");
    const char *folder = names.count > MOST_FILES ? state_folder(root) : NULL;
    if (!folder)
        return;
    Dated *files = arena_alloc(names.count * sizeof *files);
    for (size_t i = 0; i < names.count; i++) {
        uv_stat_t status;
        files[i].path = path_join(folder, names.items[i]);
        file_status(files[i].path, &status);
        files[i].written = status.st_mtim.tv_sec;
    }
    qsort(files, names.count, sizeof *files, newest_first);
    for (size_t i = FILES_KEPT; i < names.count; i++)
        file_remove(files[i].path);
}

bool store_write(const char *root, const char *name, const void *bytes, size_t size) {
    prune(root);
    return state_write(root, name, bytes, size);
}

bool store_read_verdict(const char *root, uint64_t key, Verdict *verdict) {
    Buffer text = {0};
    return state_read(root, store_name(key, "verdict"), &text) &&
           verdict_parse(buffer_text(text), verdict);
}

void store_write_verdict(const char *root, uint64_t key, Verdict *verdict) {
    Verdict last;
    unsigned earlier_tries = store_read_verdict(root, key, &last) ? last.tries : 0;
    verdict->tries = verdict_is_final(verdict) ? 0 : earlier_tries + 1;
    verdict->time = store_now();
    const char *text = verdict_text(verdict);
    store_write(root, store_name(key, "verdict"), text, strlen(text));
}

uint64_t store_now(void) {
    return (uint64_t)time(NULL);
}
