#include <criterion/criterion.h>

#include "base/arena.h"
#include "nvcc/step.h"
#include "schedule/death.h"

static bool is_memory_fault(const char *errors) {
    Child child = {.ending = {.code = 1}};
    buffer_add_text(&child.errors, errors);
    return died_for_memory(&child, tool_memory_signs);
}

Test(death, the_tools_own_words_count) {
    static const char *const reports[] = {
        "a.h(9): catastrophic error: out of memory\n",
        "C:\\a.h(9): catastrophic error : out of memory\r\n",
        "warning first\nptxas fatal   : Memory allocation failure\n",
        "gcc: fatal error: Killed signal terminated program cc1plus\n",
        "nvcc error   : 'cicc' died due to signal 9 (Kill signal)\n",
    };
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        cr_assert(is_memory_fault(reports[i]), "%s", reports[i]);
}

Test(death, the_users_words_do_not) {
    static const char *const reports[] = {
        "k.cu(1): error: static assertion failed with \"catastrophic error: out of memory\"\n",
        "k.cu:1:2: error: #error catastrophic error: out of memory\n",
        "k.cu:3:9: error: no member\nthrow fail(\"Memory allocation failure\");\n",
        "nvcc error   : 'cicc' died due to signal 11\n",
    };
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        cr_assert_not(is_memory_fault(reports[i]), "%s", reports[i]);
}

static Death cause(const Child *child, MemoryAtDeath memory) {
    return death_cause(child, tool_memory_signs, memory);
}

Test(death, the_file_is_to_blame_only_when_it_filled_the_memory) {
    const uint64_t gb = 1 << 30;
    Child killed = {.ending = {.signal = 9}};
    Child refused = {.ending = {.code = 1}};
    buffer_add_text(&refused.errors, "virtual memory exhausted: Cannot allocate memory\n");
    MemoryAtDeath filled = {16 * gb, 0, 14 * gb, UINT64_MAX};
    MemoryAtDeath crowded = {16 * gb, 0, 9 * gb, UINT64_MAX};
    MemoryAtDeath roomy = {16 * gb, 10 * gb, 2 * gb, UINT64_MAX};
    MemoryAtDeath limited = {16 * gb, 10 * gb, 2 * gb, 3 * gb};
    cr_assert_eq(cause(&killed, filled), DEATH_TOO_LARGE);
    cr_assert_eq(cause(&refused, filled), DEATH_TOO_LARGE);
    cr_assert_eq(cause(&killed, crowded), DEATH_CROWDED_OUT);
    cr_assert_eq(cause(&killed, roomy), DEATH_KILLED_OUTSIDE);
    cr_assert_eq(cause(&killed, limited), DEATH_KILLED_OUTSIDE);
    cr_assert_eq(cause(&refused, roomy), DEATH_REFUSED);
    cr_assert_eq(cause(&refused, limited), DEATH_PROCESS_LIMIT);
    cr_assert_eq(cause(&(Child){.ending = {.signal = 11}}, filled), DEATH_NONE);
}
