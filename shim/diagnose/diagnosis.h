// The known failures, as read from config/diagnoses.ini, whose head describes the format.
#pragma once

#include "base/base.h"

// Whose output is being read.
typedef enum {
    SOURCE_NVCC = 1, // the stderr of one call that failed
    SOURCE_LOG = 2,  // any build's or program's output
} OutputSource;

typedef enum { GAP_NONE, GAP_SHORT, GAP_ANY } Gap;

// A pattern is a run of phrases. The first has GAP_NONE.
typedef struct {
    const char *text;
    Gap gap_before;
    bool ends_line;
    bool ends_pattern;
    unsigned sources;
} Phrase;

typedef struct {
    const char *name;
    VEC(Phrase) phrases;
    const char *cause;
    const char *remedy;
    const char *detail; // names a function of diagnose.c, or NULL
    const char *repair; // the default rule that prevents it, or NULL
    Strings offers;     // each is an opt-in rule's name, then what enabling it does
    Strings hides;      // vaguer diagnoses, which are left out when this one is found
} Diagnosis;

typedef VEC(Diagnosis) Diagnoses;

// Returns NULL, or an error that names the line.
const char *diagnoses_read(const char *text, Diagnoses *diagnoses);
Diagnoses diagnoses_built_in(void);
// NULL when there is none.
const Diagnosis *diagnoses_find(Diagnoses diagnoses, const char *name);
