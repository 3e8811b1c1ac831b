// Reads output of any length, in pieces of any size, and notes the known failures in it.
// Its memory is fixed, and its findings do not depend on where the pieces were cut.
#pragma once

#include <stdint.h>

#include "diagnose/diagnosis.h"

typedef struct {
    const Diagnosis *diagnosis;
    uint64_t line;       // where it first shows, from 1
    const char *excerpt; // that line, or the part of a long one that matched
} Finding;

typedef VEC(Finding) Findings;

typedef struct Scan Scan;

Scan *scan_start(Diagnoses diagnoses, Source source);
void scan_add(Scan *scan, const char *bytes, size_t size);
// At most one finding for each diagnosis, in the order in which they were met.
// The scan is then ready for another text.
Findings scan_finish(Scan *scan);
