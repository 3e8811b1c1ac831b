// The shim's text is UTF-8, and Windows' is UTF-16. Results live in the arena.
#pragma once

#include <wchar.h>

wchar_t *wide_from_text(const char *text);
const char *wide_to_text(const wchar_t *wide);
