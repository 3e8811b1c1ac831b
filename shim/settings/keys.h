// The table of settings. A new setting is a row in keys.c and a line in config/defaults.ini.
#pragma once

#include "settings/settings.h"

enum {
    KEY_ALTERS_OBJECTS = 1,
    KEY_LEADS_OUTSIDE = 2,   // names a program to run, or files to trust or write
    KEY_NOT_FOR_PROJECT = 4, // a file that is found by walking up cannot set it
    KEY_ADDS_UP = 8,         // every layer's entries count, not only the last
};

typedef struct {
    const char *name;
    // Stores the entry's value. Returns NULL, or what is wrong with it.
    const char *(*read)(const IniEntry *entry, Settings *settings);
    unsigned properties;
} Key;

const Key *key_find(const char *name); // NULL when there is none
Strings key_names(void);
