// The rule `stub-mode`.
#pragma once

#include "rules/rule.h"
#include "rules/stub_scan.h"

// Runs nvcc for the text that the host compiler sees. Failing that, gives the source as it is.
ScanInput stub_mode_preprocess(const Call *call, const char *source);
