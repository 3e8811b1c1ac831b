// Windows paths and command lines as UTF-8 text. Nothing here touches the disk or depends on the
// platform that it runs on.
#pragma once

#include "base/base.h"

// MSYS's "/c/x" and Cygwin's "/cygdrive/c/x" give "C:/x". Anything else is returned itself, as is a
// bare "/c", which is also an MSVC flag.
const char *windows_path_from_posix(const char *path);
// A path as a user typed it, in its one Windows form: no quotes or blanks around it, backslashes,
// none doubled but the two that start a UNC path, and none trailing but a root's.
const char *windows_path_tidy(const char *path);

// CreateProcess takes 32,767 UTF-16 units, one of which is the final NUL.
enum { WINDOWS_LONGEST_COMMAND = 32766 };

// The argument, quoted so that the C runtime reads it back unchanged. This is not cmd's quoting.
const char *windows_quote(const char *argument);
const char *windows_quote_always(const char *argument);
const char *windows_command_line(Strings argv);
// Splits arguments as the C runtime does for nvcc and cl. cl reads CL and _CL_ the same way.
Strings windows_command_split(const char *line);
// The length of argv's command line, in UTF-16 units.
size_t windows_command_length(Strings argv);
