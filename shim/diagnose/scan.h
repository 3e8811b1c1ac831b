// Reads output of any length, in pieces of any size, and finds the known failures in it.
// Its memory is fixed, and its matches do not depend on where the pieces were cut.
#pragma once

#include "diagnose/diagnosis.h"

typedef struct {
    const Diagnosis *diagnosis;
    uint64_t line;       // where it first shows, from 1
    const char *excerpt; // that line, or the part of a long one that matched
} ScanMatch;

typedef VEC(ScanMatch) ScanMatches;

typedef struct Scan Scan;

Scan *scan_start(Diagnoses diagnoses, OutputSource source);
void scan_add(Scan *scan, const char *bytes, size_t size);
// At most one match for each diagnosis, in the order in which they were met.
// The scan is then ready for another text.
ScanMatches scan_finish(Scan *scan);

// plain_text.c makes the bytes for a terminal fit to search and to show.

// Where a stream stands in an escape sequence. It starts at zero.
typedef enum { ESCAPE_NONE, ESCAPE_BEGUN, ESCAPE_CONTROL, ESCAPE_STRING } EscapeState;

// Copies the next bytes of a stream without escape sequences, and without NULs, which turns the
// ASCII in UTF-16 into plain ASCII. Returns how many are left. Every line end is kept.
size_t plain_text_copy(EscapeState *escape, char *to, const char *from, size_t size);

// The bytes as one trimmed line of UTF-8 with no control character, so that a log cannot drive the
// terminal of the person who reads its diagnosis.
const char *plain_text_line(const char *bytes, size_t size);
