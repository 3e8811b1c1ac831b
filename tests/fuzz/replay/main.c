// Stands in for libFuzzer: gives a fuzzer each file that is named, once.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, "%s\n", argv[i]);
        Buffer seed = {0};
        if (file_read(argv[i], SIZE_MAX, &seed))
            return 1;
        // With no zero after it, so that the sanitizer sees a read past the end.
        uint8_t *exact = malloc(seed.count ? seed.count : 1);
        if (!exact)
            return 1;
        memcpy(exact, buffer_text(seed), seed.count);
        LLVMFuzzerTestOneInput(exact, seed.count);
        free(exact);
    }
    return 0;
}
