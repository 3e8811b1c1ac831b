// Finds the files that must keep weak kernel stubs.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether a preprocessed file explicitly instantiates or specialises a kernel template.
// It reads the file once, in constant memory. False when the file cannot be read.
bool stub_scan_file(const char *path);
// The same for a source as it was written. Its macro definitions count, and its headers do not.
bool stub_scan_source(const char *path);
// The same for preprocessed text in memory.
bool stub_scan_text(const char *text, size_t size);
