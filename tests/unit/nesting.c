#include <criterion/criterion.h>
#include <string.h>

#include "base/text.h"
#include "schedule/nesting.h"

#define CALL "nvcc-shim nvcc-shim " // with its watchdog
#define CACHED_CALL CALL "ccache " CALL
#define STEP "cxx nvcc-shim-step sh nvcc "

// The names go from this process upwards. Each process's identity is its place.
static Nesting among(const char *names) {
    VEC(Process) processes = {0};
    Strings words = text_split(names, " ");
    VEC_EACH (word, &words) {
        Process process = {.identity = processes.count};
        strncpy(process.name, *word, sizeof process.name - 1);
        VEC_PUSH(&processes, process);
    }
    return nesting_of((Ancestry){processes.items, processes.count});
}

Test(nesting, the_shims_of_one_call_count_once) {
    cr_assert_eq(among("nvcc-shim sh make").depth, 1);
    cr_assert_eq(among("nvcc-shim ccache " CALL "make").depth, 1);
    cr_assert_eq(among("nvcc-shim ccache " CALL STEP CACHED_CALL "make").depth, 2);
    cr_assert_eq(among("nvcc-shim cxx nvcc nvcc-shim-whole a.out nvcc " CALL).depth, 3);
}

Test(nesting, shims_that_start_each_other_directly_still_add_up) {
    cr_assert_eq(among("nvcc-shim ccache " CACHED_CALL "ccache " CACHED_CALL).depth, 3);
}

Test(nesting, only_an_ancestor_that_is_a_step_holds_a_core) {
    cr_assert(among("nvcc-shim " STEP CALL).under_step);
    cr_assert(among("nvcc-shim cxx nvcc nvcc-shim-whole").under_step);
    cr_assert_not(among("nvcc-shim-step sh nvcc " CALL "a.out nvcc " CALL).under_step);
}

Test(nesting, a_build_is_the_outermost_tool_of_an_unbroken_chain) {
    cr_assert_eq(among("nvcc-shim sh make sh make cmake ninja python make").build, 6);
    cr_assert_eq(among("nvcc-shim bash").build, 0);
}
