#include "rules/rules.h"

#include "base/embedded.h"
#include "rules/core.h"
#include "rules/data_rule.h"
#include "rules/repairs.h"

static const Rule path_rules[] = {
    {.name = "windows-paths",
     .summary = "turns MSYS and Cygwin paths into Windows paths",
     .traits = RULE_MENDS_WORDS,
     .apply = convert_windows_paths},
    {0},
};

// Duplicates go after every rule that adds a flag, and the stub rule preprocesses with them all.
static const Rule closing_rules[] = {
    {.name = "arch",
     .summary = "replaces the build's targets with the `arch` setting",
     .traits = RULE_NOT_IN_PROBES,
     .apply = replace_targets},
    {.name = "duplicate-options",
     .summary = "keeps the last of a repeated option",
     .traits = RULE_NOT_IN_PROBES,
     .apply = drop_duplicate_options},
    {.name = "duplicate-ptxas-options",
     .summary = "keeps the last value of an option in -Xptxas",
     .traits = RULE_NOT_IN_PROBES,
     .apply = drop_overridden_ptxas_options},
    {.name = "duplicate-targets",
     .summary = "keeps the first of a repeated target",
     .traits = RULE_NOT_IN_PROBES,
     .apply = drop_duplicate_targets},
    {.name = RULE_STUBS,
     .summary = "chooses weak or static stubs for kernel templates",
     .apply = choose_stub_mode},
    {.name = "mixed-toolkits",
     .summary = "stops or warns when a CMake build tree mixes toolkits",
     .traits = RULE_NOT_IN_PROBES,
     .apply = check_mixed_toolkits},
    // These need the final command, so rebuild/, cache/ and plan/ apply them.
    {.name = RULE_DEPFILE, .summary = "rebuilds an object when the settings that shaped it change"},
    {.name = RULE_FINGERPRINT,
     .summary = "lets a cache in front of the shim see its settings and toolkit"},
    {.name = RULE_LONG_COMMAND,
     .summary = "moves arguments to options files when Windows needs it"},
    {0},
};

static void add_table(Rules *rules, const Rule *table) {
    for (; table->name; table++)
        VEC_PUSH(rules, *table);
}

static Strings names_of(Rules rules) {
    Strings names = {0};
    VEC_EACH (rule, &rules)
        strings_push(&names, rule->name);
    return names;
}

static Strings switched_names(const IniEntry *entry) {
    return text_split(text_lower(entry->value), ",; \t\"'");
}

static const char *check_switches(const Settings *settings, Rules rules) {
    VEC_EACH (entry, &settings->switches) {
        Strings known = names_of(rules);
        strings_append(&known, STRINGS("all", "none"));
        Strings names = switched_names(entry);
        VEC_EACH (name, &names)
            if (!strings_contain(known, *name))
                return text_format("%s: %s: there is no rule `%s`; %s", ini_place(entry),
                                   entry->key, *name, text_suggest(*name, known, "the names"));
    }
    return NULL;
}

static const char *insert_user_rules(const Settings *settings, Rules *rules) {
    Strings taken = names_of(*rules);
    strings_append(&taken, STRINGS("all", "none"));
    Rules merged = {0};
    size_t i = 0;
    for (; rules->items[i].traits & RULE_MENDS_WORDS; i++)
        VEC_PUSH(&merged, rules->items[i]);
    const char *error = data_rules_read(settings->rules, taken, &merged);
    add_table(&merged, rules->items + i);
    *rules = merged;
    return error;
}

const char *rules_list(const Settings *settings, Rules *rules) {
    *rules = (Rules){0};
    add_table(rules, path_rules);
    add_table(rules, repair_rules);
    const char *error = data_rules_read_built_in(embedded_repairs_ini, "repairs.ini", rules);
    VEC_EACH (rule, rules)
        rule->traits |= RULE_REPAIRS;
    if (!error)
        error = data_rules_read_built_in(embedded_rules_ini, "rules.ini", rules);
    add_table(rules, closing_rules);
    if (!error && settings->rules.count)
        error = insert_user_rules(settings, rules);
    if (!error)
        error = check_switches(settings, *rules);
    return error ? error : arch_setting_check(settings);
}

const Rule *rules_find(Rules rules, const char *name) {
    VEC_EACH (rule, &rules)
        if (text_equal(rule->name, name))
            return rule;
    return NULL;
}

const char *rules_check(const Settings *settings) {
    Rules rules;
    return rules_list(settings, &rules);
}

// The latest layer that speaks of the rule decides. Within a layer, its name beats `all`.
bool rule_is_on(const Rule *rule, const Settings *settings) {
    bool is_on = !(rule->traits & RULE_OPT_IN);
    const IniEntry *named_by = NULL;
    VEC_EACH (entry, &settings->switches) {
        Strings names = switched_names(entry);
        // The variables are one layer, and have no lines.
        bool is_named_here = named_by && (text_equal(named_by->origin, entry->origin) ||
                                          (!named_by->line && !entry->line));
        if (strings_contain(names, rule->name))
            named_by = entry;
        else if (is_named_here || !strings_contain(names, "all"))
            continue;
        is_on = text_equal(entry->key, "enable");
    }
    return is_on;
}

bool rule_is_on_unless_named(const char *name, const Settings *settings) {
    VEC_EACH (entry, &settings->switches)
        if (strings_contain(switched_names(entry), name))
            return rule_is_on(&(Rule){.name = name}, settings);
    return true;
}

static bool may_run(const Rule *rule, const Call *call) {
    if (!rule->apply || (call->command->flaw && !(rule->traits & RULE_REPAIRS)))
        return false;
    return !(call->probe && rule->traits & RULE_NOT_IN_PROBES) && rule_is_on(rule, call->settings);
}

void rules_apply(Call *call, Rules rules) {
    VEC_EACH (rule, &rules) {
        if (!may_run(rule, call))
            continue;
        call->rule = rule;
        rule->apply(call);
        if (!call_reparse(call))
            return;
    }
}
