#include <criterion/criterion.h>

#include "base/text.h"
#include "nvcc/depfile.h"

Test(depfile, files_join_the_first_rule_and_get_empty_ones) {
    cr_assert_str_eq(depfile_with("a.o : a.cu \\\n    b.h\n\nb.h:\n", STRINGS("/p q/#$.ini")),
                     "a.o : a.cu \\\n    b.h \\\n    /p\\ q/\\#$$.ini\n\nb.h:\n"
                     "\n/p\\ q/\\#$$.ini:\n");
}

Test(depfile, inputs_are_read_back_as_they_were_given) {
    const char *text = depfile_with("a.o: a.cu \\\r\n C:/b.h\r\nC:/b.h:", STRINGS("/p q/#$.ini"));
    cr_assert_str_eq(text_join(depfile_inputs(text), "|"), "a.cu|C:/b.h|/p q/#$.ini");
    cr_assert_str_eq(depfile_with(text, STRINGS("/p q/#$.ini")), text);
}

Test(depfile, nothing_is_added_that_would_stop_a_build) {
    cr_assert_str_eq(depfile_with("", STRINGS("/a.ini")), "");
    cr_assert_str_eq(depfile_with("a.o: a.cu\n", STRINGS("/a:b.ini", "/a\nb")), "a.o: a.cu\n");
}

Test(depfile, a_header_is_taken_out_with_its_empty_rule) {
    cr_assert_str_eq(
        depfile_without("a.o : a.cu \\\n    /x\\ y/gone/h \\\n    b.h\n\n/x\\ y/gone/h:\n\nb.h:\n",
                        "/gone/"),
        "a.o : a.cu \\\n    b.h\n\n\nb.h:\n");
    cr_assert_str_eq(depfile_without("a.o : a.cu \\\n    /gone/h\nb.h:\n", "/gone/"),
                     "a.o : a.cu \\\n\nb.h:\n");
}
