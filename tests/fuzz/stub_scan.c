// The verdict on a text must not depend on where the scanner's window ends.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "rules/stub_scan.h"

enum { WINDOW_SIZE = 64 << 10 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char padded[2 * WINDOW_SIZE];
    if (size > WINDOW_SIZE)
        return 0;
    size_t padding = WINDOW_SIZE - size / 2;
    memset(padded, ';', padding);
    memcpy(padded + padding, data, size);
    if (stub_scan_text((const char *)data, size) != stub_scan_text(padded, padding + size))
        abort();
    return 0;
}
