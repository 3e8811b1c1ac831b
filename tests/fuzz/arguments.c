// Each line of the input is an argument.
#include "fuzz/planning.h"

static void try_input(Settings *settings, const char *text, size_t size) {
    (void)size;
    Strings arguments = text_split(text, "\n");
    planning_check(settings, arguments, PLATFORM_LINUX, (Version){12, 0, 0});
    planning_check(settings, arguments, PLATFORM_WINDOWS, (Version){13, 2, 0});
    settings->arch = "8.0;9.0a+PTX";
    VEC_PUSH(&settings->switches, (IniEntry){.key = "enable", .value = "all", .origin = "fuzz"});
    planning_check(settings, arguments, PLATFORM_LINUX, (Version){13, 2, 0});
}
