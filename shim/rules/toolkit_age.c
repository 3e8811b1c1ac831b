// Options that are newer than the toolkit, and toolkits that are newer than the table of options.
#include <string.h>

#include "rules/rule.h"

static bool changes_nothing_that_runs(const Argument *argument) {
    switch (argument->id) {
    case OPT_COMPRESS_MODE:
    case OPT_OFAST_COMPILE:
    case OPT_SPLIT_COMPILE_EXTENDED:
    case OPT_JUMP_TABLE_DENSITY:
    case OPT_AGGRESSIVE_INLINE:
    case OPT_JOBSERVER:
        return true;
    // With `false`, these ask for what older toolkits always do.
    case OPT_STATIC_GLOBAL_TEMPLATE_STUB:
    case OPT_DEVICE_ENTITY_HAS_HIDDEN_VISIBILITY:
    case OPT_DEVICE_STACK_PROTECTOR:
        return text_equal(argument->value, "false");
    default:
        return false;
    }
}

static void drop_fatbin_compress_mode(Call *call, Argument *argument) {
    Strings kept = {0};
    PassedWords words = passed_words(argument->value, call_platform(call));
    VEC_EACH (word, &words)
        if (words_match(word->text, "-compress-mode --compress-mode") && word[1].text)
            word++;
        else if (!words_match(word->text, "-compress-mode=* --compress-mode=*"))
            strings_push(&kept, word->spelling);
    if (kept.count == words.count)
        return;
    call_report(call, "took compress-mode out of %s, because this toolkit lacks it",
                argument_text(argument));
    command_set_items(call->command, argument, kept);
}

void drop_newer_flags(Call *call) {
    if (repair_is_feature_check(call))
        return;
    bool has_compress_mode = option_exists(OPT_COMPRESS_MODE, call->toolkit->version);
    VEC_EACH (argument, &call->command->arguments) {
        if (argument->kind == ARGUMENT_UNAVAILABLE && changes_nothing_that_runs(argument))
            repair_replace(call, argument, (Strings){0},
                           "this toolkit lacks it, and the program does the same without it");
        else if (argument_is(argument, OPT_FATBIN_OPTIONS) && argument->value && !has_compress_mode)
            drop_fatbin_compress_mode(call, argument);
    }
}

bool repair_is_new_to_nvcc(const Call *call, const char *name) {
    return call_cuda(call) > NEWEST_KNOWN_CUDA && call->toolkit->root &&
           strings_contain(toolkit_help_names(call->settings, call->toolkit), name);
}
