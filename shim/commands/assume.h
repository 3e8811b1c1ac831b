// --assume cuda=12.4,host=msvc-19.39,os=windows
#pragma once

#include "plan/plan.h"

typedef struct {
    bool are_given;
    Version cuda; // zero: the real toolkit's
    Assumptions assumptions;
} AssumedFacts;

// Takes each leading --assume off the arguments. Returns NULL, or an error.
const char *assume_read(Strings *arguments, AssumedFacts *facts);
