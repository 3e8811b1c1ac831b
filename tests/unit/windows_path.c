#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/text.h"
#include "base/windows_path.h"

typedef struct {
    const char *given;
    const char *expected;
} Case;

static void check(const char *(*function)(const char *), const Case *cases, size_t count) {
    for (const Case *c = cases; c < cases + count; c++)
        cr_expect_str_eq(function(c->given), c->expected, "[%s] gave [%s], not [%s]", c->given,
                         function(c->given), c->expected);
}

Test(windows_path, msys_and_cygwin_forms_get_a_drive) {
    static const Case cases[] = {
        {"/c/src/a.cu", "C:/src/a.cu"},        {"/D/", "D:/"},
        {"/cygdrive/c/src/a b", "C:/src/a b"}, {"/cygdrive/e", "E:/"},
        {"/c/src\\mixed", "C:/src\\mixed"},
    };
    check(windows_path_from_posix, cases, COUNT_OF(cases));
}

Test(windows_path, other_text_is_returned_itself) {
    Strings others = STRINGS("", "/", "/c", "/EHsc", "/Zc:preprocessor", "/usr/include", "c/x",
                             "//c/share", "/cygdrive", "/cygdrive/", "/cygdrives/c/x", "/1/x");
    VEC_EACH (other, &others)
        cr_expect_eq(windows_path_from_posix(*other), *other, "%s", *other);
}

Test(windows_path, tidy_gives_one_form) {
    static const Case cases[] = {
        {"C:/x//bin\\\\nvcc.exe", "C:\\x\\bin\\nvcc.exe"},
        {" \"C:\\Program Files\\x\\\" ", "C:\\Program Files\\x"},
        {"\"C:\\Program Files\\x\"\\bin", "C:\\Program Files\\x\\bin"},
        {"C:\\x\"", "C:\\x"},
        {"'/c/O'Brien/é日本/'", "C:\\O'Brien\\é日本"},
        {"/cygdrive/d/x/", "D:\\x"},
        {"//server/share//x/", "\\\\server\\share\\x"},
        {"\\\\\\\\server\\\\share", "\\\\server\\share"},
        {"\\\\?\\C:\\", "\\\\?\\C:\\"},
        {"C://", "C:\\"},
        {"C:", "C:"},
        {"/", "\\"},
        {"../x/", "..\\x"},
        {"\"\"", ""},
    };
    check(windows_path_tidy, cases, COUNT_OF(cases));
}

Test(windows_path, quoting_follows_the_c_runtime) {
    static const Case cases[] = {
        {"C:\\x\\", "C:\\x\\"},
        {"", "\"\""},
        {"a b", "\"a b\""},
        {"C:\\a b\\", "\"C:\\a b\\\\\""},
        {"-DA=\"x\"", "\"-DA=\\\"x\\\"\""},
        {"\\\"", "\"\\\\\\\"\""},
    };
    check(windows_quote, cases, COUNT_OF(cases));
}

Test(windows_path, length_is_in_utf16_units) {
    cr_assert_str_eq(windows_command_line(STRINGS("nvcc", "a b")), "nvcc \"a b\"");
    cr_assert_eq(windows_command_length(STRINGS("nvcc", "a b")), 10);
    cr_assert_eq(windows_command_length(STRINGS("é日😀")), 4);
}

static const char *split_with_bars(const char *line) {
    return text_join(windows_command_split(line), "|");
}

Test(windows_path, splitting_follows_the_c_runtime) {
    static const Case cases[] = {
        {" \ta  \"b c\" \"\" d ", "a|b c||d"}, {"x\\\\y p\"q r\"s", "x\\\\y|pq rs"},
        {"x\\\\\\\"y z", "x\\\"y|z"},          {"x\\\\\"y z\" w", "x\\y z|w"},
        {"\"x\"\" y\" z", "x\" y|z"},          {"\"never closed", "never closed"},
    };
    check(split_with_bars, cases, COUNT_OF(cases));
}

Test(windows_path, any_argv_survives_quoting_and_splitting) {
    unsigned seed = 1;
    for (int round = 0; round < 2000; round++) {
        Strings argv = {0};
        while (argv.count < 3) {
            Buffer argument = {0};
            for (int length = rand_r(&seed) % 7; length > 0; length--)
                buffer_add(&argument, &"a\\\" \t\n"[rand_r(&seed) % 6], 1);
            strings_push(&argv, buffer_text(argument));
        }
        cr_assert_str_eq(split_with_bars(windows_command_line(argv)), text_join(argv, "|"));
    }
}
