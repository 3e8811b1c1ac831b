// The verdict on a text must not depend on where the scanner's window ends.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "facts/kernel_scan.h"

enum { WINDOW_SIZE = 64 << 10 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char padded[2 * WINDOW_SIZE];
    if (size > WINDOW_SIZE)
        return 0;
    size_t padding = WINDOW_SIZE - size / 2;
    memset(padded, ';', padding);
    memcpy(padded + padding, data, size);
    ArenaMark before = arena_mark();
    ScanInput input = {.text = (const char *)data, .size = size};
    Kernels kernels = kernel_scan(input);
    if (kernels.count != kernel_scan((ScanInput){.text = padded, .size = padding + size}).count)
        abort();
    kernel_scan_finds_use(input, kernels);
    arena_release(before);
    return 0;
}
