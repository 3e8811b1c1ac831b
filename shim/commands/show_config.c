// --show-config prints each setting and where it came from. Its output is itself a settings file.
#include "commands/commands.h"
#include "rules/rules.h"
#include "settings/parts.h"

static bool is_default(const IniEntry *entry) {
    return text_equal(entry->origin, DEFAULT_ORIGIN);
}

static void show_entry(const IniEntry *entry) {
    printf("%-39s ; %s\n", text_format("%s = %s", entry->key, entry->value),
           is_default(entry) ? entry->origin : ini_place(entry));
}

static void show_key(const Settings *settings, const Key *key) {
    const IniEntry *last = settings_entry(settings, key->name);
    VEC_EACH (entry, &settings->entries) {
        bool adds = key->properties & KEY_ADDS_UP && text_equal(entry->key, key->name);
        if (entry == last || (adds && !is_default(entry)))
            show_entry(entry);
    }
}

int show_config_command(Strings arguments) {
    if (arguments.count)
        message_fatal("--show-config takes no arguments, but got `%s`", arguments.items[0]);
    const Setup *setup = setup_load(arguments);
    const Settings *settings = &setup->settings;
    message_fatal_if(setup->settings_error);
    message_fatal_if(rules_check(settings));

    puts("[shim]");
    Strings names = key_names();
    VEC_EACH (name, &names)
        show_key(settings, key_find(*name));
    const char *section = NULL;
    VEC_EACH (entry, &settings->rules) {
        if (!text_equal(section, entry->section))
            printf("\n[%s]\n", entry->section);
        section = entry->section;
        show_entry(entry);
    }
    VEC_EACH (note, &settings->notes)
        message_warning("%s", *note);
    return 0;
}
