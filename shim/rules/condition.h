// The conditions of a data rule on versions and compilers, as its INI section writes them.
#pragma once

#include "facts/toolkit.h"

// All zero admits everything. Versions count to the minor part.
typedef struct {
    unsigned least;
    unsigned below; // 0: no bound
} VersionRange;

// "12", "12.8", "12.0-12.6" or bounds such as ">= 12.8, < 13". Returns false for anything else.
bool range_read(const char *text, VersionRange *range);
// An unknown version is in no range that has a bound.
bool range_holds(VersionRange range, Version version);

typedef struct {
    HostKind kind;
    VersionRange range;
} HostCondition;

// "gcc", "msvc >= 19.14" or "clang-14".
bool host_condition_read(const char *text, HostCondition *condition);
// Takes "gcc", "clang" or "msvc" off the front of the text. HOST_UNKNOWN when none is there.
HostKind host_kind_take(const char **text);
// Takes "12", "12.8" or "12.8.93" off the front. Returns how many parts it had, or 0.
unsigned version_take(const char **text, Version *version);
