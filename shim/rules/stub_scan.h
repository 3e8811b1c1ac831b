// Finds the files that must keep weak kernel stubs.
#pragma once

#include <stdbool.h>

// Whether a preprocessed file explicitly instantiates or specialises a kernel template.
bool stub_scan_file(const char *path);
