#include "state/store.h"

#include "os/os.h"
#include "state/folder.h"

Buffer store_encode(uint64_t stamp, Strings fields) {
    uint64_t checksum = 0;
    Buffer bytes = {0};
    buffer_add(&bytes, &checksum, sizeof checksum);
    VEC_EACH (field, &fields)
        buffer_add(&bytes, *field, strlen(*field) + 1);
    checksum = hash_bytes(stamp, bytes.items + sizeof checksum, bytes.count - sizeof checksum);
    memcpy(bytes.items, &checksum, sizeof checksum);
    return bytes;
}

Strings store_decode(uint64_t stamp, const char *bytes, size_t size) {
    uint64_t checksum;
    if (size <= sizeof checksum || bytes[size - 1])
        return (Strings){0};
    memcpy(&checksum, bytes, sizeof checksum);
    if (checksum != hash_bytes(stamp, bytes + sizeof checksum, size - sizeof checksum))
        return (Strings){0};
    return text_split_at_nul(bytes + sizeof checksum, size - sizeof checksum);
}

// Each version of the shim has files of its own, so that two versions never undo each other's.
static const char *file_name(StoreKey key) {
    return text_format("%s-%016" PRIx64, key.kind, hash_text(key.subject, SHIM_VERSION));
}

Strings store_read(Store store, StoreKey key) {
    Strings fields = {0};
    for (size_t i = 0; i < COUNT_OF(store.roots) && !fields.count; i++) {
        Buffer bytes = {0};
        if (state_read(store.roots[i], file_name(key), &bytes))
            fields = store_decode(key.stamp, bytes.items, bytes.count);
    }
    if (!fields.count)
        debug_log("store: %s is missing, out of date or damaged", file_name(key));
    return fields;
}

bool store_write(Store store, StoreKey key, Strings fields) {
    Buffer bytes = store_encode(key.stamp, fields);
    for (size_t i = 0; i < COUNT_OF(store.roots); i++) {
        if (state_write(store.roots[i], file_name(key), bytes.items, bytes.count)) {
            store_sweep(store.roots[i]);
            return true;
        }
    }
    return false;
}

StoreEntries store_list(Store store, const char *kind) {
    StoreEntries entries = {0};
    const char *prefix = text_format("%s-", kind);
    for (size_t i = 0; i < COUNT_OF(store.roots); i++) {
        const char *folder = state_folder(store.roots[i]);
        Strings names = folder ? folder_list(folder) : (Strings){0};
        VEC_EACH (name, &names) {
            Buffer bytes = {0};
            if (!text_starts_with(*name, prefix) || !state_read(store.roots[i], *name, &bytes))
                continue;
            Strings fields = store_decode(0, bytes.items, bytes.count);
            if (fields.count)
                VEC_PUSH(&entries, (StoreEntry){path_join(folder, *name), fields});
        }
    }
    return entries;
}

const char *store_file_path(StoredFile file) {
    return path_join(path_join(file.root, os_user_folder_name()), file.name);
}

static bool is_present(StoredFile file) {
    Buffer text = {0};
    return state_read(file.root, file.name, &text) && text_equal(buffer_text(text), file.text);
}

const char *store_provide(StoredFiles files) {
    VEC_EACH (file, &files) {
        const char *path = store_file_path(*file);
        if (!state_folder(file->root))
            return text_format("cannot make a private folder in %s", file->root);
        if (is_present(*file))
            continue;
        folder_make(path_parent(path), 0700);
        // Windows refuses to replace a file that another program is reading.
        if (!state_write(file->root, file->name, file->text, strlen(file->text)) &&
            !file_is_regular(path))
            return text_format("cannot write %s, which this command needs", path);
        store_sweep(file->root);
    }
    return NULL;
}

typedef struct {
    const char *path;
    uint64_t size;
    int64_t used;
} Entry;

static bool holds_key(const char *name) {
    enum { KEY_DIGITS = 16 };
    for (; (name = strchr(name, '-')); name++)
        if (strspn(name + 1, "0123456789abcdef") == KEY_DIGITS)
            return true;
    return false;
}

static int latest_first(const void *a, const void *b) {
    return COMPARE(((const Entry *)b)->used, ((const Entry *)a)->used);
}

void store_sweep_now(const char *root, size_t most_files, uint64_t most_bytes) {
    const char *folder = state_folder(root);
    Strings names = folder ? folder_list(folder) : (Strings){0};
    VEC(Entry) entries = {0};
    VEC_EACH (name, &names) {
        const char *path = path_join(folder, *name);
        FileStatus file = holds_key(*name) ? file_status(path) : (FileStatus){0};
        if (file.exists && !file.is_folder)
            VEC_PUSH(&entries,
                     (Entry){path, file.size,
                             file.accessed > file.modified ? file.accessed : file.modified});
    }
    VEC_SORT(&entries, latest_first);
    uint64_t bytes = 0;
    for (size_t i = 0; i < entries.count; i++)
        if ((bytes += entries.items[i].size) > most_bytes || i >= most_files)
            file_remove(entries.items[i].path);
}

void store_sweep(const char *root) {
    // There is room for an entry for each object of a very large build. A sweep of that many takes
    // tens of milliseconds, so one write in some hundreds pays for it.
    enum { MOST_FILES = 20000, MOST_BYTES = 128 << 20, WRITES_PER_SWEEP = 256 };
    if (hash_number(0, clock_nanoseconds()) % WRITES_PER_SWEEP == 0)
        store_sweep_now(root, MOST_FILES, MOST_BYTES);
}
