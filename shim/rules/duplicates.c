// Repeats go exactly as nvcc resolves them, so that only its warning disappears.
#include <ctype.h>
#include <string.h>

#include "base/arena.h"
#include "parse/host_flags.h"
#include "parse/target.h"
#include "rules/core.h"

// -Os is an error to this nvcc, and may be an option of its own to a newer one.
static bool is_overridable(const Argument *argument) {
    if (argument->kind != ARGUMENT_OPTION ||
        options[argument->id].traits & (TAKES_LIST | TAKES_MANY))
        return false;
    return argument->id != OPT_OPTIMIZE || isdigit((unsigned char)argument->value[0]);
}

static void report_removal(Call *call, const char *loser, const char *winner, bool are_equal) {
    if (are_equal)
        call_report(call, "removed %s, which is given again later", loser);
    else
        call_report(call, "removed %s, because the later %s wins", loser, winner);
}

static void drop_nvcc_options(Call *call) {
    const Argument *winners[OPTION_COUNT] = {0};
    VEC_EACH (argument, &call->command->arguments)
        if (is_overridable(argument))
            winners[argument->id] = argument;
    VEC_EACH (argument, &call->command->arguments) {
        const Argument *winner = winners[argument->id];
        if (!is_overridable(argument) || argument == winner)
            continue;
        report_removal(call, argument_text(argument), argument_text(winner),
                       text_equal(argument->value, winner->value));
        command_remove(call->command, argument);
    }
}

// ptxas shares nvcc's parser and its warning. These are its single-valued options.
static const char *const ptxas_options[][2] = {
    {"-O", "--opt-level"},
    {"-Ofc", "--Ofast-compile"},
    {"-allow-expensive-optimizations", "--allow-expensive-optimizations"},
    {"-dlcm", "--def-load-cache"},
    {"-dscm", "--def-store-cache"},
    {"-flcm", "--force-load-cache"},
    {"-fmad", "--fmad"},
    {"-fscm", "--force-store-cache"},
    {"-func-maxrregcount", "--device-function-maxrregcount"},
    {"-maxrregcount", "--maxrregcount"},
    {"-minnctapersm", "--minnctapersm"},
    {"-pic", "--position-independent-code"},
    {"-regUsageLevel", "--register-usage-level"},
    {"-split-compile", "--split-compile"},
};

enum { NO_PTXAS_OPTION = COUNT_OF(ptxas_options) };

// One word for ptxas. An option and its value may be two, even in separate -Xptxas.
typedef struct {
    Argument *argument;
    PassedWord word;
    size_t option;
    size_t start; // the index of the word that names the option
} PtxasWord;

typedef VEC(PtxasWord) PtxasWords;

static size_t find_ptxas_option(const char *word, bool *takes_next) {
    const char *name = text_copy(word, strcspn(word, "="));
    for (size_t i = 0; i < COUNT_OF(ptxas_options); i++) {
        if (text_equal(name, ptxas_options[i][0]) || text_equal(name, ptxas_options[i][1])) {
            *takes_next = !strchr(word, '=');
            return i;
        }
    }
    return text_starts_with(word, "-O") && isdigit((unsigned char)word[2]) ? 0 : NO_PTXAS_OPTION;
}

static PtxasWords read_ptxas_words(const Command *command) {
    PtxasWords all = {0};
    bool is_value = false;
    VEC_EACH (argument, &command->arguments) {
        if (!argument_is(argument, OPT_PTXAS_OPTIONS))
            continue;
        PassedWords words = passed_words(argument->value, command->dialect.platform);
        VEC_EACH (word, &words) {
            PtxasWord each = {argument, *word, .start = all.count - is_value};
            bool takes_next = false;
            each.option = is_value ? all.items[each.start].option
                                   : find_ptxas_option(word->text, &takes_next);
            is_value = takes_next;
            VEC_PUSH(&all, each);
        }
    }
    return all;
}

static void drop_ptxas_options(Call *call) {
    PtxasWords words = read_ptxas_words(call->command);
    size_t winners[NO_PTXAS_OPTION + 1] = {0};
    VEC_EACH (word, &words)
        winners[word->option] = word->start;
    Strings kept = {0};
    Strings lost = {0};
    VEC_EACH (word, &words) {
        bool stays = word->option == NO_PTXAS_OPTION || word->start == winners[word->option];
        strings_push(stays ? &kept : &lost, word->word.spelling);
        if (word[1].argument == word->argument)
            continue;
        if (lost.count) {
            call_report(call, "removed %s from -Xptxas, because a later value wins",
                        text_join(lost, " "));
            command_set_items(call->command, word->argument, kept);
        }
        kept = lost = (Strings){0};
    }
}

void drop_duplicate_options(Call *call) {
    drop_nvcc_options(call);
    drop_ptxas_options(call);
}

// The order of the targets is the order of the images, and -arch's come first wherever it stands.
void drop_duplicate_targets(Call *call) {
    Targets seen = {0};
    // With link-time optimisation -arch means other images, and nvcc refuses most -gencode.
    if (!command_has(call->command, OPT_DLINK_TIME_OPT) && !command_has(call->command, OPT_LTO))
        targets_from_arch(call->command, &seen);
    VEC_EACH (argument, &call->command->arguments) {
        Targets named = {0};
        if (!argument_is(argument, OPT_GENERATE_CODE) ||
            !targets_from_gencode(argument->value, &named))
            continue;
        Strings fresh = {0};
        Strings repeated = {0};
        VEC_EACH (target, &named) {
            if (targets_add(&seen, *target))
                strings_push(&fresh, text_format("-gencode=%s", target_gencode(*target)));
            else
                strings_push(&repeated, target_code(*target));
        }
        if (!repeated.count)
            continue;
        if (fresh.count)
            call_report(call, "removed %s from %s, because it is built already",
                        text_join(repeated, " and "), argument_text(argument));
        else
            call_report(call, "removed %s, because it is built already", argument_text(argument));
        command_replace(call->command, argument, fresh);
    }
}
