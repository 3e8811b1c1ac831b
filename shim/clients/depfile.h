// The make rules that nvcc writes for -MD.
#pragma once

#include "base/vec.h"

// The text, with the files added to its first rule. Each also gets an empty rule, so that deleting
// it rebuilds the object and does not stop make.
const char *depfile_with(const char *text, Strings files);
// The prerequisites of the first rule.
Strings depfile_inputs(const char *text);

// The same two, for a file. One that cannot be read is left alone, and has no inputs.
void depfile_add(const char *path, Strings files);
Strings depfile_read(const char *path);
