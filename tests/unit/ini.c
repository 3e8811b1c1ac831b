// Lines are cut into pieces for inih. Wherever a cut falls, the entry must be the same.
#include <string.h>

#include "base/ini.h"
#include "support/sandbox.h"

enum { SEVERAL_PIECES = 620 };

static IniEntries entries_of(const char *text) {
    IniEntries entries = {0};
    const char *error = ini_read(text, strlen(text), "x.ini", &entries);
    cr_assert_null(error, "%s", error);
    return entries;
}

Test(ini, a_value_and_its_comment_are_the_same_at_any_length) {
    static const char *const endings[][2] = {
        {"", ""},       {" ; c", ""},         {"\t;; c", ""},
        {" # c", ""},   {" #", ""},           {";a  b ", ";a  b"},
        {" #1", " #1"}, {"= [x]:", "= [x]:"}, {"   é ;c", "   é"},
    };
    for (int width = 1; width < SEVERAL_PIECES; width++) {
        const char *start = text_format("%0*d", width, 7);
        for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
            IniEntries entries = entries_of(text_format("a = %s%s\n  b: 2", start, endings[i][0]));
            cr_assert(
                entries.count == 2 && entries.items[1].line == 2 &&
                    text_equal(entries.items[1].key, "b") &&
                    text_equal(entries.items[0].value, text_format("%s%s", start, endings[i][1])),
                "%d digits, then `%s`", width, endings[i][0]);
        }
    }
}

Test(ini, long_comments_and_long_runs_of_spaces) {
    IniEntries entries = entries_of(text_format(
        "; %0700d = 1\n[s] ; %0700d = 1\na = 1 ; %0700d = 1\nb =%700sx%700sy\n", 0, 0, 0, "", ""));
    cr_assert_eq(entries.count, 2);
    cr_assert_str_eq(entries.items[0].value, "1");
    cr_assert_str_eq(entries.items[1].value, text_format("x%700sy", ""));
}

Test(ini, an_error_after_a_long_line_has_its_own_line_number) {
    const char *text = text_format("a = %0900d\r\n\rno separator\n", 0);
    assert_contains(ini_read(text, strlen(text), "x.ini", &(IniEntries){0}), "x.ini:3: expected");
}
