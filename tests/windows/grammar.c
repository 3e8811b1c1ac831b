// The shim's tokenisers against those of NVIDIA's own nvcc.exe.
#include <stdlib.h>

#include "nvcc/words.h"
#include "os/env.h"
#include "windows/wine.h"

enum { ROUNDS = 60 };

static const Dialect dialect = {PLATFORM_WINDOWS, {13, 2, 0}};

static void enter(void) {
    wine_enter();
    use_real_nvcc();
}

TestSuite(grammar, .init = enter, .fini = wine_leave);

// An unknown option, which nvcc repeats in its complaint.
static const char *random_option(unsigned *seed) {
    static const char letters[] = "aa\\\\\"\"\" ,'";
    Buffer text = {0};
    buffer_add_text(&text, "--z");
    for (int length = 1 + rand_r(seed) % 7; length > 0; length--)
        buffer_add(&text, &letters[rand_r(seed) % (int)strlen(letters)], 1);
    return text.items;
}

static void compare(const char *text, const char *error, Strings words, Outcome nvcc) {
    const char *said = text_format("%s%s", nvcc.output, nvcc.errors);
    const char *expected = error ? "Stray" : text_format("Unknown option '%s'", words.items[0]);
    cr_expect(strstr(said, expected), "for [%s] expected [%s], but nvcc said: %s", text, expected,
              said);
}

Test(grammar, options_files_are_split_as_nvcc_splits_them) {
    unsigned seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        const char *text = random_option(&seed);
        write_file("flags.rsp", text);
        Strings words = {0};
        const char *error = words_from_file(text, dialect, &words);
        compare(text, error, words, shell("nvcc --options-file flags.rsp"));
    }
}

Test(grammar, flags_in_the_environment_are_split_as_nvcc_splits_them) {
    unsigned seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        const char *text = random_option(&seed);
        env_set("NVCC_APPEND_FLAGS", text);
        Strings words = {0};
        const char *error = words_from_environment(text, dialect, &words);
        compare(text, error, words, shell("nvcc"));
    }
}
