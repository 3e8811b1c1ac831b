// The helpers of --explain. assume.c reads --assume, and paste.c writes the line to paste.
#pragma once

#include "plan/plan.h"

// From --assume cuda=12.4,host=msvc-19.39,os=windows
typedef struct {
    bool are_given;
    Version cuda; // zero: the real toolkit's
    Host host;    // zero: the real one
    Platform platform;
    bool names_platform;
} AssumedFacts;

// Takes each leading --assume off the arguments. Returns NULL, or an error.
const char *assume_read(Strings *arguments, AssumedFacts *facts);

// A line for sh, or on Windows for cmd, in which every argument stays text. It first sets and
// unsets the variables.
const char *paste_command(Variables environment, Strings argv, Platform platform);
