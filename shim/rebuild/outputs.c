// A file holds a Head, the tree's path, and then records: a Provenance, a path and a folder.
// A compile appends one record. Old ones are dropped each time that the file has doubled.
#include "rebuild/outputs.h"

#include "os/sharing.h"
#include "state/folder.h"
#include "state/store.h"

#define FILE_PREFIX "outputs-"

enum {
    FORMAT = 0x6f757401,
    FIRST_LIMIT = 64 << 10,
    LARGEST_FILE = 16 << 20,
    LONGEST_PATH = 4096,
    LONGEST_WAIT_MS = 2000,
};

typedef struct {
    uint32_t format;
    uint32_t size;   // the rest of the file is unused
    uint64_t limit;  // the size at which old records are dropped
    uint64_t common; // the settings that all records share, or 0
} Head;

static const char *file_name(const char *tree) {
    return text_format(FILE_PREFIX "%016" PRIx64, hash_text(0, tree));
}

static uint64_t hash_settings(uint64_t files, uint64_t variables) {
    return hash_number(files, variables) | 1;
}

// The ledger's folder stands in for a home that is missing or read-only.
static const char *root_of(const Settings *settings) {
    return state_folder(settings->state_dir) ? settings->state_dir : settings->ledger_dir;
}

// Closing the file unlocks it. A stopped compile must not hold up the others for ever.
static int open_locked(const char *root, const char *tree) {
    int file = state_open(root, file_name(tree));
    for (int waited = 0; file >= 0 && waited < LONGEST_WAIT_MS && os_try_lock(file, 0) == LOCK_BUSY;
         waited++)
        clock_sleep(1);
    return file;
}

// Zeroed for a new or damaged file.
static Head read_head(int file) {
    Head head;
    bool is_whole = file_read_at(file, &head, sizeof head, 0) == sizeof head &&
                    head.format == FORMAT && head.size > sizeof head && head.size <= LARGEST_FILE &&
                    head.limit <= LARGEST_FILE;
    return is_whole ? head : (Head){0};
}

static int compare_paths(const void *a, const void *b) {
    const Output *first = *(const Output *const *)a;
    const Output *second = *(const Output *const *)b;
    int order = strcmp(first->path, second->path);
    return order ? order : COMPARE(first, second);
}

static Outputs latest_of(Outputs all) {
    VEC(Output *) sorted = {0};
    VEC_EACH (output, &all)
        VEC_PUSH(&sorted, output);
    VEC_SORT(&sorted, compare_paths);
    for (size_t i = 1; i < sorted.count; i++)
        if (text_equal(sorted.items[i - 1]->path, sorted.items[i]->path))
            sorted.items[i - 1]->path = NULL;
    Outputs latest = {0};
    VEC_EACH (output, &all)
        if (output->path)
            VEC_PUSH(&latest, *output);
    return latest;
}

static Outputs read_records(int file, Head head) {
    // Two zero bytes end the strings of a record that was cut.
    char *bytes = arena_alloc((size_t)head.size + 2);
    int64_t size = file_read_at(file, bytes, head.size, 0);
    Outputs all = {0};
    if (size <= (int64_t)sizeof head)
        return all;
    const char *at = bytes + sizeof head;
    for (at += strlen(at) + 1; bytes + size - at > (int64_t)sizeof(Provenance);
         at += strlen(at) + 1) {
        Output output = {.path = at + sizeof(Provenance)};
        memcpy(&output.provenance, at, sizeof(Provenance));
        at = output.folder = output.path + strlen(output.path) + 1;
        VEC_PUSH(&all, output);
    }
    return latest_of(all);
}

static void add_record(Buffer *bytes, Head *head, Output output) {
    uint64_t settings = hash_settings(output.provenance.files, output.provenance.variables);
    head->common = head->common == settings ? settings : 0;
    buffer_add(bytes, &output.provenance, sizeof output.provenance);
    buffer_add(bytes, output.path, strlen(output.path) + 1);
    buffer_add(bytes, output.folder, strlen(output.folder) + 1);
}

static const char *tree_in(const char *path) {
    char start[sizeof(Head) + LONGEST_PATH + 1] = "";
    if (file_is_regular(path))
        file_read_start(path, start, sizeof start - 1);
    return text_copy(start + sizeof(Head), strlen(start + sizeof(Head)));
}

// The content of a new file, with the newest records whose outputs still exist.
static Buffer start_afresh(const char *tree, Outputs old, Head *head) {
    size_t first = old.count;
    for (size_t size = 0; first && size < LARGEST_FILE / 4; first--)
        size += sizeof(Provenance) + strlen(old.items[first - 1].path) +
                strlen(old.items[first - 1].folder);
    Buffer bytes = {0};
    buffer_add(&bytes, tree, strlen(tree) + 1);
    for (size_t i = first; i < old.count; i++)
        if (file_is_regular(old.items[i].path))
            add_record(&bytes, head, old.items[i]);
    head->limit = FIRST_LIMIT + 2 * bytes.count;
    return bytes;
}

void outputs_add(const Settings *settings, const char *tree, Output output) {
    const char *root = root_of(settings);
    int file = open_locked(root, tree);
    if (file < 0)
        return;
    Head head = read_head(file);
    bool is_new = !head.size;
    Buffer bytes = {0};
    if (head.size >= head.limit) {
        Outputs old = read_records(file, head);
        head =
            (Head){FORMAT, sizeof head,
                   .common = hash_settings(output.provenance.files, output.provenance.variables)};
        bytes = start_afresh(tree, old, &head);
    }
    add_record(&bytes, &head, output);
    if (file_write_at(file, bytes.items, bytes.count, head.size)) {
        head.size += (uint32_t)bytes.count;
        file_write_at(file, &head, sizeof head, 0);
    }
    file_close(file);
    if (is_new)
        store_sweep(root);
}

bool outputs_all_match(const Settings *settings, const char *tree) {
    int file = state_open_existing(root_of(settings), file_name(tree));
    if (file < 0)
        return true;
    Head head = read_head(file);
    file_close(file);
    return !head.size || head.common == hash_settings(settings->files_fingerprint,
                                                      settings->variables_fingerprint);
}

Outputs outputs_read(const Settings *settings, const char *tree) {
    int file = open_locked(root_of(settings), tree);
    if (file < 0)
        return (Outputs){0};
    Outputs outputs = read_records(file, read_head(file));
    file_close(file);
    return outputs;
}

Strings outputs_trees(const Settings *settings) {
    const char *folder = state_folder(root_of(settings));
    Strings names = folder ? folder_list(folder) : (Strings){0};
    Strings trees = {0};
    VEC_EACH (name, &names) {
        const char *tree =
            text_starts_with(*name, FILE_PREFIX) ? tree_in(path_join(folder, *name)) : "";
        if (text_equal(*name, file_name(tree)))
            strings_push(&trees, tree);
    }
    return trees;
}
