// What the shim adds to Jansson. Values live in the arena and need no json_decref.
#pragma once

#include <jansson.h>

#include "base/base.h"

// Call before making any value.
void json_use_arena(void);

// A path or flag need not be UTF-8, and JSON must be: then its non-ASCII bytes become U+FFFD.
json_t *json_text(const char *text); // NULL gives null
json_t *json_texts(Strings texts);
