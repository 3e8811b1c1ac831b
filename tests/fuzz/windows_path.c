// Whatever a command line splits into must survive quoting, and a tidy path has no slash or quote.
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/text.h"
#include "base/windows_path.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ArenaMark before = arena_mark();
    const char *text = text_copy((const char *)data, size);
    Strings argv = windows_command_split(text);
    Strings again = windows_command_split(windows_command_line(argv));
    if (again.count != argv.count)
        abort();
    for (size_t i = 0; i < argv.count; i++)
        if (!text_equal(argv.items[i], again.items[i]))
            abort();
    if (strpbrk(windows_path_tidy(text), "/\""))
        abort();
    arena_release(before);
    return 0;
}
