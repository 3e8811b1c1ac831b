// Reads and edits depfiles, which are the make rules that nvcc writes for -MD.
#pragma once

#include "base/base.h"

// Whether every build tool reads this path back as it is.
bool depfile_can_name(const char *path);
// The way from the folder to the file. Both are absolute.
const char *depfile_relative(const char *path, const char *folder);

// The text, with the files added to its first rule. Each also gets an empty rule, so that deleting
// it rebuilds the object and does not stop make.
const char *depfile_with(const char *text, Strings files);
// The text, without the headers whose paths hold `part`.
const char *depfile_without(const char *text, const char *part);
// The prerequisites of the first rule.
Strings depfile_inputs(const char *text);

// The same three, for a file. One that cannot be read is left alone, and has no inputs.
void depfile_add(const char *path, Strings files);
void depfile_remove(const char *path, const char *part);
Strings depfile_read(const char *path);
