#include "smoke/store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/arena.h"
#include "os/file.h"
#include "os/path.h"
#include "state/folder.h"
#include "state/store.h"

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

bool smoke_store_write(const char *root, const char *name, const void *bytes, size_t size) {
    store_sweep(root);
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
    smoke_store_write(root, store_name(key, "verdict"), text, strlen(text));
}

uint64_t store_now(void) {
    return (uint64_t)time(NULL);
}
