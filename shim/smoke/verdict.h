// What one smoke run found. The smoke program, the trial and the state file share one text form.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

typedef enum { GRADE_PASS, GRADE_NO_GPU, GRADE_UNKNOWN, GRADE_FAIL } Grade;

// Ordered by weight: the cause of a whole run is the weightiest of its parts.
typedef enum {
    CAUSE_NONE,
    CAUSE_NO_GPU,
    CAUSE_UNAVAILABLE, // busy, full, held by another process, too slow, or an error not listed here
    CAUSE_NOT_BUILT,
    CAUSE_NO_CODE,
    CAUSE_PTX_TOO_NEW,
    CAUSE_NO_JIT,
    CAUSE_OLD_DRIVER,
    CAUSE_DRIVER_MISMATCH,
    CAUSE_MISCOMPUTED,
} Cause;

typedef struct {
    unsigned architecture; // 90
    const char *outcome;   // "pass", "wrong-result" or the name of a CUDA error
    const char *name;      // "" when the runtime could not say
} GpuResult;

typedef struct {
    uint64_t time;        // seconds since 1970
    unsigned tries;       // runs in a row that settled nothing, this one included
    unsigned driver_cuda; // 13000 for CUDA 13.0; 0 when unknown
    VEC(GpuResult) gpus;  // one of each kind

    // At most one of these says why the run stopped short.
    const char *absent;  // there is no GPU, in words
    const char *unbuilt; // the compiler's complaint
    const char *trouble; // a time-out or a crash, in words
    const char *error;   // the CUDA error that listing the GPUs gave
} Verdict;

// Skips lines that it does not know. A later line about a kind of GPU replaces an earlier one.
Verdict verdict_read_lines(const char *text);
// False unless the text is a whole record, as verdict_text writes it.
bool verdict_parse(const char *text, Verdict *verdict);
const char *verdict_text(const Verdict *verdict);

Cause verdict_gpu_cause(const Verdict *verdict, const GpuResult *gpu);
Cause verdict_cause(const Verdict *verdict);
Grade cause_grade(Cause cause);
Grade verdict_grade(const Verdict *verdict);
// Other targets would cure it.
bool cause_is_targets(Cause cause);

// Nothing short of another configuration would change it.
bool verdict_is_final(const Verdict *verdict);
// One that is not final stands for a minute, and twice as long after each further try.
bool verdict_stands(const Verdict *verdict, uint64_t now);
