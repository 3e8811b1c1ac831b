// Laying one source of settings over the earlier ones.
#pragma once

#include "settings/settings.h"

// Each returns NULL, or an error that names the origin, line and key.
const char *layer_add_text(Settings *settings, const char *text, size_t size, const char *origin);
// Any variable may be given: only NVCC_SHIM_<KEY> counts.
const char *layer_add_variable(Settings *settings, const char *name, const char *value);
