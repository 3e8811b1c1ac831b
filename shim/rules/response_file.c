// @FILE is gcc's and cl's convention, and its quoting is not that of nvcc's options files: there
// -DX=\"a\" would lose its quotes. So the file is read here, and its words go into the command.
#include "rules/rule.h"

typedef struct {
    size_t files;
    size_t bytes;
} Totals;

// False when there is no such file, which nvcc will say.
static bool read_words(Call *call, const char *path, Totals *totals, Strings *words) {
    Buffer content = {0};
    int error = call->ask->read(path, COMMAND_MOST_BYTES - totals->bytes, &content);
    totals->bytes += content.count;
    if (error == OS_EFBIG)
        call_fail(call, "the response files hold more than %s together; the last is %s",
                  text_size(COMMAND_MOST_BYTES), path);
    else if (!error && ++totals->files > COMMAND_MOST_FILES)
        call_fail(call, "the command names response files more than %d times; the last is %s",
                  COMMAND_MOST_FILES, path);
    else if (!error && strlen(buffer_text(content)) < content.count)
        call_fail(call, "response file %s is UTF-16 or not text; save it as UTF-8", path);
    if (error || call->error)
        return false;
    const char *unmarked = text_after(buffer_text(content), BYTE_ORDER_MARK);
    const char *text = unmarked ? unmarked : buffer_text(content);
    if (call_platform(call) == PLATFORM_WINDOWS)
        return !words_from_file(text, (Dialect){.platform = PLATFORM_WINDOWS}, words);
    strings_append(words, words_from_response_file(text, WORDS_MOST));
    return true;
}

// Returns the last file that it expanded, or NULL.
static const char *expand_once(Call *call, Totals *totals) {
    const char *last = NULL;
    VEC_EACH (argument, &call->command->arguments) {
        // A bare -Werror or -O has taken the next word for its value.
        bool is_taken = argument->value_word.text &&
                        (argument->id == OPT_WERROR || argument->id == OPT_OPTIMIZE);
        if ((argument->kind != ARGUMENT_INPUT && !is_taken) || argument->value[0] != '@' ||
            call->error || call->ask->is_file(argument->value))
            continue;
        Strings words = is_taken ? STRINGS(argument->word.text) : (Strings){0};
        if (!read_words(call, argument->value + 1, totals, &words))
            continue;
        last = argument->value + 1;
        call_report(call, "read the arguments in %s, because nvcc does not know @FILE", last);
        command_replace(call->command, argument, words);
    }
    return last;
}

void expand_response_files(Call *call) {
    Totals totals = {0};
    for (int depth = 0;; depth++) {
        const char *last = expand_once(call, &totals);
        if (last && depth == COMMAND_DEEPEST_FILE)
            call_fail(call, "response file %s includes itself, or is nested more than %d deep",
                      last, COMMAND_DEEPEST_FILE);
        if (!last || !call_reparse(call))
            return;
    }
}
