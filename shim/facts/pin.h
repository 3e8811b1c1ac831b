// The file that ties an overlay's copy of the shim to one real nvcc. It lies beside that copy.
#pragma once

#define PIN_NAME "nvcc-shim.pin"

// The real nvcc that the program at this real path is pinned to, or NULL.
const char *pin_read(const char *program);
