// The versions of toolkits, compilers and libraries.
#pragma once

#include "base/base.h"

// All zero when unknown.
typedef struct {
    unsigned major;
    unsigned minor;
    unsigned patch;
} Version;

// VERSION(12, 8) orders like version_number.
#define VERSION(major, minor) ((major)*1000U + (minor))

static inline unsigned version_number(Version version) {
    return VERSION(version.major, version.minor);
}

// The first "12.8" or "12.8.93" in the text.
Version version_read(const char *text);
const char *version_text(Version version); // "12.8.93", or "unknown"
// In the major or minor part. An unknown version differs from none.
bool versions_differ(Version a, Version b);
