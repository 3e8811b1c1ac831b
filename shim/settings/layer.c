// Laying one source of settings over the earlier ones.
#include "settings/parts.h"

static const char *unquoted(const char *value) {
    size_t length = strlen(value);
    bool quoted =
        length >= 2 && strchr("\"'", *value) && strchr(value + 1, *value) == value + length - 1;
    return quoted ? text_trim(text_copy(value + 1, length - 2)) : value;
}

// Text pasted from a web page has no-break spaces between its words. One inside a name stays.
static const char *with_plain_spaces(const char *value) {
    Buffer plain = {0};
    while (*value) {
        const char *rest = text_after(value, "\xC2\xA0");
        bool parts_words =
            rest && (!plain.count || !*rest || strchr(",; ", plain.items[plain.count - 1]));
        buffer_add(&plain, parts_words ? " " : value, 1);
        value = parts_words ? rest : value + 1;
    }
    return text_trim(buffer_text(plain));
}

static const char *add_setting(Settings *settings, const Key *key, IniEntry entry) {
    entry.key = key->name;
    entry.value = unquoted(with_plain_spaces(entry.value));
    Settings withheld = {0};
    bool applies = !(key->properties & KEY_LEADS_OUTSIDE) || settings_may_run(settings, &entry);
    Settings *target = applies ? settings : &withheld;
    const char *problem = key->read(&entry, target);
    if (!problem && key->properties & KEY_NOT_FOR_PROJECT &&
        text_equal(entry.origin, settings->project_file) && !text_equal(entry.value, "search"))
        problem = "a project's file cannot choose the toolkit, because CMake also asks from "
                  "outside the project; set NVCC_SHIM_NVCC or CUDA_HOME";
    if (problem)
        return text_format("%s: %s = %.200s: %s", ini_place(&entry), entry.key, entry.value,
                           problem);
    VEC_PUSH(&settings->entries, entry);
    return NULL;
}

static const char *unknown_key(const IniEntry *entry) {
    return text_format("%s: unknown setting `%s`; %s", ini_place(entry), entry->key,
                       text_suggest(entry->key, key_names(), "the settings"));
}

static const char *unknown_section(const IniEntry *entry) {
    if (!*entry->section)
        return text_format("%s: `%s` is in no section; put [shim] above it", ini_place(entry),
                           entry->key);
    return text_format("%s: `%s` is in an unknown section, [%s]; did you mean %s?",
                       ini_place(entry), entry->key, entry->section,
                       *entry->section == 'r' ? "[rule NAME]" : "[shim]");
}

static const char *add_entry(Settings *settings, const IniEntry *entry) {
    if (text_starts_with(entry->section, "rule ")) {
        VEC_PUSH(&settings->rules, *entry);
        return NULL;
    }
    if (!text_equal(entry->section, "shim"))
        return unknown_section(entry);
    const Key *key = key_find(entry->key);
    return key ? add_setting(settings, key, *entry) : unknown_key(entry);
}

const char *layer_add_text(Settings *settings, const char *text, size_t size, const char *origin) {
    IniEntries entries = {0};
    const char *error = ini_read(text, size, origin, &entries);
    for (size_t i = 0; i < entries.count && !error; i++)
        error = add_entry(settings, &entries.items[i]);
    return error;
}

const char *layer_add_variable(Settings *settings, const char *name, const char *value) {
    const char *suffix = text_after(name, SETTING_PREFIX);
    if (!suffix || !*value || text_equal(suffix, "CONFIG"))
        return NULL;
    const Key *key = key_find(text_lower(suffix));
    if (key)
        return add_setting(
            settings, key,
            (IniEntry){.section = "shim", .value = text_trim(value), .origin = name});

    // Scripts keep variables of their own, such as NVCC_SHIM_HOME, so only a near miss is refused.
    const char *meant = variable_mistyped(name);
    if (meant)
        return text_format("%s: unknown setting; did you mean %s?", name, meant);
    meant = variable_meant(name);
    if (meant)
        strings_push(
            &settings->notes,
            text_format("%s is not a setting, and is ignored; did you mean %s?", name, meant));
    return NULL;
}
