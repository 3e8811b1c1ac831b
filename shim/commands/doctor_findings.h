// What --doctor found, and its two printed forms.
#pragma once

#include "base/text.h"

// A fault stops builds, or their programs. A warning stops only some.
typedef enum { LEVEL_OK, LEVEL_WARNING, LEVEL_FAULT } Level;

typedef struct {
    const char *topic;
    Level level;
    const char *text;
    const char *remedy; // NULL exactly when all is well
} Finding;

typedef VEC(Finding) Findings;

void findings_ok(Findings *findings, const char *topic, const char *text);
void findings_warn(Findings *findings, const char *topic, const char *text, const char *remedy);
void findings_fault(Findings *findings, const char *topic, const char *text, const char *remedy);

size_t findings_count(Findings findings, Level level);
const char *findings_text(Findings findings);
const char *findings_json(Findings findings);
