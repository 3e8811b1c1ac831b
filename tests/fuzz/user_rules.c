// The input is a file of [rule] sections, and its first line is also the `arch` setting.
#include "fuzz/planning.h"
#include "nvcc/target.h"

static void try_input(Settings *settings, const char *text, size_t size) {
    targets_from_list(text_copy(text, strcspn(text, "\n")), &(Targets){0});
    if (ini_read(text, size, "rules.ini", &settings->rules))
        return;
    Strings arguments = text_split("-c a/k.cu -G -DA=1,B -Xcompiler=-g,/W3 -std=c++17", " ");
    planning_check(settings, arguments, PLATFORM_LINUX, (Version){12, 8, 0});
    planning_check(settings, arguments, PLATFORM_WINDOWS, (Version){13, 2, 0});
}
