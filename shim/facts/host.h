// The parsers of a host compiler's answers.
#pragma once

#include "facts/toolkit.h"

// From the two streams of `gcc -E -dM -v`, or clang's.
Host host_read_gnu(const char *macros, const char *log);
// From the banner of a bare `cl`, in any language.
Host host_read_msvc(const char *banner);
