// The table of settings. A new setting is a row in keys.c and a line in config/defaults.ini.
// One that can alter an object also goes into settings_fingerprint.
#pragma once

#include "settings/settings.h"

enum {
    KEY_LEADS_OUTSIDE = 1,   // names a program to run, or files to trust or write
    KEY_NOT_FOR_PROJECT = 2, // a file that is found by walking up cannot set it
    KEY_ADDS_UP = 4,         // every layer's entries count, not only the last
};

typedef struct {
    const char *name;
    // Stores the entry's value. Returns NULL, or what is wrong with it.
    const char *(*read)(const IniEntry *entry, Settings *settings);
    unsigned properties;
} Key;

const Key *key_find(const char *name); // NULL when there is none
Strings key_names(void);
