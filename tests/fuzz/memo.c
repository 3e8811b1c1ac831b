// The files that hold what toolkits and host compilers have answered.
#include <stdlib.h>

#include "base/arena.h"
#include "state/store.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ArenaMark mark = arena_mark();
    store_decode(0, (const char *)data, size);

    // A fuzzer never guesses the checksum, so the input is also stored properly and read back.
    Strings fields = text_split(text_copy((const char *)data, size), "\n");
    Buffer bytes = store_encode(size, fields);
    Strings again = store_decode(size, bytes.items, bytes.count);
    if (!text_equal(text_join(fields, "\n"), text_join(again, "\n")))
        abort();
    arena_release(mark);
    return 0;
}
