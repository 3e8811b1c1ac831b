// A command as a line that a user can paste, in which every argument stays text.
#pragma once

#include "os/system.h"
#include "rules/rule.h"

// For sh, or on Windows for cmd. It first sets and unsets the variables.
const char *paste_command(Variables environment, Strings argv, Platform platform);
