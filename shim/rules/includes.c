// Repairs for include folders that break a compile by their order or by their number.
#include "rules/rule.h"

// With these flags, the host compiler's own folders are not the ones that it reports.
static bool moves_own_folders(const Command *command) {
    Strings flags = host_flags(command);
    VEC_EACH (flag, &flags)
        if (words_match(*flag, "-nostdinc* --sysroot* -isysroot*"))
            return true;
    return false;
}

// -isystem moves the folder ahead of the C++ library's, whose #include_next then misses it. That is
// harmless for the compiler's other folders, so they stay as the user ordered them.
static bool is_c_library(const Call *call, const char *folder) {
    if (!call->ask->is_file(path_join(folder, "stdlib.h")) ||
        call->ask->is_file(path_join(folder, "cstdlib")) || moves_own_folders(call->command))
        return false;
    const char *real = call->ask->real_path(folder);
    Strings own = call_host(call).include_folders;
    VEC_EACH (each, &own)
        if (text_equal(call->ask->real_path(*each), real))
            return true;
    return false;
}

static Strings own_items_kept(const Call *call, Strings items) {
    Strings kept = {0};
    VEC_EACH (item, &items)
        if (!is_c_library(call, list_unquote(*item)))
            strings_push(&kept, *item);
    return kept;
}

static Strings host_words_kept(const Call *call, PassedWords words) {
    Strings kept = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *joined = text_after(words.items[i].text, "-isystem");
        const char *folder = joined && !*joined ? words.items[i + 1].text : joined;
        if (folder && is_c_library(call, folder))
            i += !*joined;
        else
            strings_push(&kept, words.items[i].spelling);
    }
    return kept;
}

// C has no other library that must come first, so there the user's order works, and must stay.
static bool compiles_only_c(const Command *command) {
    const char *language = command_value(command, OPT_X);
    Strings sources = job_sources(command);
    VEC_EACH (source, &sources)
        if (language ? !text_equal(language, "c") : !text_ends_with(*source, ".c"))
            return false;
    return sources.count > 0;
}

void drop_system_includes(Call *call) {
    Platform platform = call_platform(call);
    VEC_EACH (argument, &call->command->arguments) {
        size_t count = 0;
        Strings kept = {0};
        if (argument_is(argument, OPT_SYSTEM_INCLUDE) && argument->value) {
            Strings items = list_split(argument->value, platform);
            count = items.count;
            kept = own_items_kept(call, items);
        } else if ((argument->kind == ARGUMENT_UNKNOWN || argument->id == OPT_COMPILER_OPTIONS) &&
                   argument->value && strstr(argument->value, "-isystem")) {
            PassedWords words = passed_words(argument->value, platform);
            count = words.count;
            kept = host_words_kept(call, words);
        }
        if (kept.count == count || compiles_only_c(call->command))
            continue;
        call_report(call,
                    "took the C library's folder out of %s, because the C++ library's must come "
                    "before it",
                    argument_text(argument));
        command_set_items(call->command, argument, kept);
    }
}

typedef struct {
    const char **slots;
    size_t size;
} TextSet;

// False when it was there already.
static bool set_add(TextSet set, const char *text) {
    size_t slot = hash_text(0, text) % set.size;
    for (; set.slots[slot]; slot = (slot + 1) % set.size)
        if (text_equal(set.slots[slot], text))
            return false;
    set.slots[slot] = text;
    return true;
}

// A compiler searches a folder only where it first appears, so a repeat means nothing.
static size_t drop_repeats(Call *call, OptionId id) {
    TextSet seen = {.size = 2 * command_items(call->command, id).count + 1};
    seen.slots = arena_alloc(seen.size * sizeof *seen.slots);
    size_t dropped = 0;
    VEC_EACH (argument, &call->command->arguments) {
        if (!argument_is(argument, id) || !argument->value)
            continue;
        Strings kept = {0};
        Strings items = list_split(argument->value, call_platform(call));
        VEC_EACH (item, &items)
            if (set_add(seen, *item))
                strings_push(&kept, *item);
        dropped += items.count - kept.count;
        if (kept.count < items.count)
            command_set_items(call->command, argument, kept);
    }
    return dropped;
}

// A step's command line is one argument of sh, of at most 128 KiB, or one Windows command line.
// nvcc adds a few kilobytes of its own, and some bytes around each value.
bool repairs_overflows_step(const Command *command) {
    enum { AROUND_VALUE = 14 };
    size_t room = command->dialect.platform == PLATFORM_WINDOWS ? 28 * 1024 : 120 * 1024;
    size_t length = 0;
    VEC_EACH (argument, &command->arguments)
        length += argument->value ? strlen(argument->value) + AROUND_VALUE : 0;
    return length > room;
}

void drop_repeated_includes(Call *call) {
    if (!repairs_overflows_step(call->command))
        return;
    size_t dropped = drop_repeats(call, OPT_INCLUDE_PATH) + drop_repeats(call, OPT_SYSTEM_INCLUDE);
    if (dropped)
        call_report(call,
                    "removed %zu repeated include folders, because a step's command line "
                    "would be too long to run",
                    dropped);
}
