#include "toolkit/memo.h"

#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "base/state.h"

Buffer memo_encode(uint64_t stamp, Strings fields) {
    uint64_t checksum = 0;
    Buffer bytes = {0};
    buffer_add(&bytes, &checksum, sizeof checksum);
    VEC_EACH (field, &fields)
        buffer_add(&bytes, *field, strlen(*field) + 1);
    checksum = hash_bytes(stamp, bytes.items + sizeof checksum, bytes.count - sizeof checksum);
    memcpy(bytes.items, &checksum, sizeof checksum);
    return bytes;
}

Strings memo_decode(uint64_t stamp, const char *bytes, size_t size) {
    Strings fields = {0};
    uint64_t checksum;
    if (size <= sizeof checksum || bytes[size - 1])
        return fields;
    memcpy(&checksum, bytes, sizeof checksum);
    if (checksum != hash_bytes(stamp, bytes + sizeof checksum, size - sizeof checksum))
        return fields;
    for (size_t at = sizeof checksum; at < size; at += strlen(bytes + at) + 1)
        strings_push(&fields, bytes + at);
    return fields;
}

// Each version of the shim has files of its own, so that two versions never undo each other's.
static const char *file_name(Memo memo) {
    return text_format("%s-%016" PRIx64, memo.kind, hash_text(memo.subject, SHIM_VERSION));
}

static Strings read_under(const char *root, Memo memo) {
    Buffer bytes = {0};
    return state_read(root, file_name(memo), &bytes)
               ? memo_decode(memo.stamp, bytes.items, bytes.count)
               : (Strings){0};
}

// The ledger's folder stands in for a home that is missing or read-only.
Strings memo_read(const Settings *settings, Memo memo) {
    Strings fields = read_under(settings->state_dir, memo);
    return fields.count ? fields : read_under(settings->ledger_dir, memo);
}

void memo_write(const Settings *settings, Memo memo, Strings fields) {
    Buffer bytes = memo_encode(memo.stamp, fields);
    if (!state_write(settings->state_dir, file_name(memo), bytes.items, bytes.count))
        state_write(settings->ledger_dir, file_name(memo), bytes.items, bytes.count);
}
