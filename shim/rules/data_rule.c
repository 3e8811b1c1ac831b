#include "rules/data_rule.h"

#include "nvcc/target.h"

enum { MOST_RULES = 1000 };

typedef struct DataRule {
    const IniEntry *first_entry;
    const char *reason;
    unsigned traits;
    VersionRange cuda;
    VEC(HostCondition) hosts; // any of them
    unsigned kinds;           // a bit for each CallKind; 0 is all
    Strings sources;
    Patterns required;
    Patterns forbidden;
    Patterns removed;
    Strings added;
    Strings added_in_probes;
} DataRule;

// A glob may leave out leading folders, so that "attention/*.cu" works from any build folder.
static bool has_source(const DataRule *rule, const Call *call) {
    Strings sources = job_sources(call->command);
    VEC_EACH (source, &sources) {
        const char *whole = path_join(call->ask->working_folder(), *source);
        const char *path = text_format("/%s", text_join(text_split(whole, "/\\"), "/"));
        VEC_EACH (glob, &rule->sources)
            if (text_matches(*source, *glob) || text_matches(path, *glob) ||
                text_matches(path, text_format("*/%s", *glob)))
                return true;
    }
    return false;
}

static bool has_host(const DataRule *rule, const Call *call) {
    bool may_be_msvc = call_platform(call) == PLATFORM_WINDOWS || call->host_slot->is_assumed;
    VEC_EACH (condition, &rule->hosts) {
        if (condition->kind == HOST_MSVC && !may_be_msvc)
            continue;
        Host host = call_host(call);
        if (host.kind == condition->kind && range_holds(condition->range, host.version))
            return true;
    }
    return false;
}

static bool has_flag(Patterns patterns, const Call *call) {
    // cl.exe also takes flags from these two variables.
    Strings outside = {0};
    Strings variables = call_platform(call) == PLATFORM_WINDOWS ? STRINGS("CL", "_CL_") : outside;
    VEC_EACH (name, &variables)
        if (call->ask->variable(*name))
            strings_push(&outside, call->ask->variable(*name));
    VEC_EACH (pattern, &patterns)
        if (pattern_is_in(*pattern, call->command, outside))
            return true;
    return false;
}

// The cheap conditions come first.
static bool holds(const DataRule *rule, const Call *call) {
    return range_holds(rule->cuda, call->toolkit->version) &&
           (!rule->required.count || has_flag(rule->required, call)) &&
           (!rule->kinds || rule->kinds & 1U << job_kind(call->command)) &&
           (!rule->sources.count || has_source(rule, call)) &&
           (!rule->hosts.count || has_host(rule, call)) && !has_flag(rule->forbidden, call);
}

static void apply(Call *call) {
    const DataRule *rule = call->rule->data;
    if (!holds(rule, call))
        return;
    Strings removed = {0};
    VEC_EACH (pattern, &rule->removed)
        if (!call->probe && call_reparse(call))
            strings_append(&removed, pattern_remove(*pattern, call->command));
    Strings added = call->probe ? rule->added_in_probes : rule->added;
    Strings edits = {0};
    if (removed.count)
        strings_push(&edits, text_format("removed %s", text_join(removed, " ")));
    if (added.count) {
        Origin origin = {.name = call->rule->name,
                         .is_untrusted = !settings_may_run(call->settings, rule->first_entry)};
        command_append_from(call->command, added, origin);
        strings_push(&edits, text_format("added %s", text_join(added, " ")));
    }
    if (edits.count)
        call_report(call, "%s: %s", text_join(edits, " and "), call->rule->summary);
}

// Words as a shell splits them, but a backslash is an ordinary character, as Windows paths need.
static const char *split_words(const char *text, Strings *words) {
    return words_split(text, (Quoting){" \t", "\"'", ""}, SIZE_MAX, words)
               ? NULL
               : "a quote is not closed";
}

static const char *read_patterns(const char *value, Patterns *patterns) {
    Strings words = {0};
    const char *error = split_words(value, &words);
    // The whole list may be in quotes, as a setting's value may.
    if (!error && words.count == 1 && strchr("\"'", *value) && strstr(words.items[0], " -"))
        words = text_split(words.items[0], " \t");
    // No flag ends with a comma, so one there separates the items of a list.
    VEC_EACH (word, &words)
        if (text_ends_with(*word, ","))
            *word = text_copy(*word, strlen(*word) - 1);
    return error ? error : patterns_read(words, patterns);
}

// A build system would record these as the compiler's defaults.
static bool is_kept_from_probes(OptionId id) {
    return id == OPT_STD || option_names_targets(id);
}

static const char *read_add(const char *value, DataRule *rule) {
    Strings words = {0};
    const char *error = split_words(value, &words);
    for (size_t i = 0; i < words.count && !error; i++) {
        const char *word = words.items[i];
        Spelling spelling = word[0] == '-' ? option_read(word, (Version){0}) : (Spelling){0};
        Strings argument = STRINGS(word);
        if (options[spelling.id].traits & TAKES_VALUE && !spelling.value) {
            if (++i == words.count)
                return text_format("%s needs a value", word);
            strings_push(&argument, words.items[i]);
        }
        strings_append(&rule->added, argument);
        if (!is_kept_from_probes(spelling.id))
            strings_append(&rule->added_in_probes, argument);
    }
    return error;
}

// Sets a bit for each word of the value, by its place among the choices, from the bit `first`.
static const char *read_choices(const char *value, Strings choices, unsigned first,
                                unsigned *bits) {
    Strings words = text_split(text_lower(value), ", \t|");
    VEC_EACH (word, &words) {
        size_t place = strings_find(choices, *word);
        if (place == choices.count)
            return text_format("`%s` is not one of %s", *word, text_join(choices, ", "));
        *bits |= first << place;
    }
    return NULL;
}

static const char *read_trait_when_off(const char *value, unsigned trait, DataRule *rule) {
    value = text_lower(value);
    if (words_match(value, "off no false"))
        rule->traits |= trait;
    else if (!words_match(value, "on yes true"))
        return text_format("`%s` is neither on nor off", value);
    return NULL;
}

static const char *read_default(const char *value, DataRule *rule) {
    return read_trait_when_off(value, RULE_OPT_IN, rule);
}

static const char *read_probes(const char *value, DataRule *rule) {
    return read_trait_when_off(value, RULE_NOT_IN_PROBES, rule);
}

static const char *read_reason(const char *value, DataRule *rule) {
    rule->reason = value;
    return NULL;
}

static const char *read_cuda(const char *value, DataRule *rule) {
    if (rule->cuda.least || rule->cuda.below)
        return "it is given twice; write both bounds on one line, as in >=12.8, <13";
    if (range_read(value, &rule->cuda))
        return NULL;
    return text_format("`%s` is not a range such as 12, 12.0-12.6 or >=12.8, <13", value);
}

static const char *read_host(const char *value, DataRule *rule) {
    Strings choices = text_split(text_lower(value), "|");
    VEC_EACH (choice, &choices) {
        HostCondition condition;
        if (!host_condition_read(text_trim(*choice), &condition))
            return text_format("`%s` is not a compiler such as gcc, clang 14 or msvc >=19.14",
                               text_trim(*choice));
        VEC_PUSH(&rule->hosts, condition);
    }
    return NULL;
}

static const char *read_os(const char *value, DataRule *rule) {
    return read_choices(value, STRINGS("linux", "windows"), RULE_LINUX, &rule->traits);
}

static const char *read_phase(const char *value, DataRule *rule) {
    return read_choices(value, STRINGS("preprocess", "compile", "link"), 1U << CALL_PREPROCESS,
                        &rule->kinds);
}

// Also adds what the glob means to someone who writes ./a, ../a, a\b, a/ or a/**/b.
static void add_source(const char *glob, DataRule *rule) {
    Strings parts = {0};
    Strings without_stars = {0};
    Strings typed = text_split(glob, "/\\");
    VEC_EACH (part, &typed) {
        if (words_match(*part, ". .. ~"))
            continue;
        strings_push(&parts, *part);
        if (!text_equal(*part, "**"))
            strings_push(&without_stars, *part);
    }
    const char *start = strchr("/\\", *glob) ? "/" : "";
    const char *end = strchr("/\\", glob[strlen(glob) - 1]) ? "/*" : "";
    strings_push(&rule->sources, text_format("%s%s%s", start, text_join(parts, "/"), end));
    if (without_stars.count < parts.count)
        strings_push(&rule->sources,
                     text_format("%s%s%s", start, text_join(without_stars, "/"), end));
}

static const char *read_source(const char *value, DataRule *rule) {
    Strings words = {0};
    const char *error = split_words(value, &words);
    VEC_EACH (word, &words) {
        if (strpbrk(*word, "[{"))
            return text_format(
                "`%s`: only * and ? are wildcards; list each glob, and write ? for a "
                "bracket in a name",
                *word);
        strings_push(&rule->sources, *word);
        Strings globs = text_split(*word, ",;|");
        VEC_EACH (glob, &globs)
            add_source(*glob, rule);
    }
    return error;
}

static const char *read_if(const char *value, DataRule *rule) {
    return read_patterns(value, &rule->required);
}

static const char *read_unless(const char *value, DataRule *rule) {
    return read_patterns(value, &rule->forbidden);
}

static const char *read_remove(const char *value, DataRule *rule) {
    return read_patterns(value, &rule->removed);
}

static const struct {
    const char *name;
    const char *(*read)(const char *value, DataRule *rule);
} keys[] = {
    {"add", read_add},       {"cuda", read_cuda},     {"default", read_default},
    {"host", read_host},     {"if", read_if},         {"os", read_os},
    {"phase", read_phase},   {"probes", read_probes}, {"reason", read_reason},
    {"remove", read_remove}, {"source", read_source}, {"unless", read_unless},
};

static const char *read_entry(const IniEntry *entry, DataRule *rule) {
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!text_equal(entry->key, keys[i].name))
            continue;
        const char *error = *entry->value ? keys[i].read(entry->value, rule) : "it has no value";
        return error ? text_format("%s: %s: %s", ini_place(entry), entry->key, error) : NULL;
    }
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        strings_push(&names, keys[i].name);
    return text_format("%s: a rule has no key `%s`; %s", ini_place(entry), entry->key,
                       text_suggest(entry->key, names, "its keys"));
}

typedef VEC(DataRule) DataRules;

// A section in a later file replaces one of the same name.
static DataRule *rule_for(const IniEntry *entry, DataRules *rules) {
    for (size_t i = rules->count; i--;) {
        DataRule *rule = &rules->items[i];
        if (!text_equal(rule->first_entry->section, entry->section))
            continue;
        if (!text_equal(rule->first_entry->origin, entry->origin))
            *rule = (DataRule){.first_entry = entry};
        return rule;
    }
    VEC_PUSH(rules, (DataRule){.first_entry = entry});
    return &rules->items[rules->count - 1];
}

static const char *add_rule(const DataRule *data, Strings taken_names, Rules *rules) {
    const IniEntry *entry = data->first_entry;
    const char *name = text_after(entry->section, "rule");
    name = name ? text_trim(name) : "";
    const char *fault = NULL;
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.+")])
        fault = "needs a name of letters, digits and dashes, as in [rule fast-math]";
    else if (strings_contain(taken_names, name))
        fault = "has a built-in rule's name; choose another, and `disable` the built-in one";
    else if (!data->added.count && !data->removed.count)
        fault = "does nothing; give it `add` or `remove`";
    if (fault)
        return text_format("%s: [%s] %s", ini_place(entry), entry->section, fault);
    const char *reason = data->reason ? data->reason : text_format("see %s", ini_place(entry));
    VEC_PUSH(rules, (Rule){name, reason, data->traits, apply, data});
    return NULL;
}

const char *data_rules_read(IniEntries entries, Strings taken_names, Rules *rules) {
    DataRules read = {0};
    const char *error = NULL;
    for (size_t i = 0; i < entries.count && !error; i++) {
        const IniEntry *entry = &entries.items[i];
        error = read_entry(entry, rule_for(entry, &read));
        if (read.count > MOST_RULES)
            error = text_format("%s: the settings hold more than %d rules", ini_place(entry),
                                MOST_RULES);
    }
    for (size_t i = 0; i < read.count && !error; i++)
        error = add_rule(&read.items[i], taken_names, rules);
    return error;
}

const char *data_rules_read_built_in(const char *text, const char *origin, Rules *rules) {
    IniEntries entries = {0};
    const char *error = ini_read(text, strlen(text), origin, &entries);
    return error ? error : data_rules_read(entries, (Strings){0}, rules);
}
