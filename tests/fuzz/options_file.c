// The input is an options file named f, so it can include itself.
#include "fuzz/planning.h"

static void try_input(Settings *settings, const char *text, size_t size) {
    if (file_replace("f", text, size, 0600))
        abort();
    Strings arguments = STRINGS("-optf", "f", "-std=c++17", "-c", "k.cu");
    planning_check(settings, arguments, PLATFORM_LINUX, (Version){12, 8, 0});
    planning_check(settings, arguments, PLATFORM_WINDOWS, (Version){13, 2, 0});
}
