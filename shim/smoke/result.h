// What one smoke run found, what that means, and how long it stays true. The smoke program prints
// its findings as lines of text, and the shim saves a result in that same form.
#pragma once

#include "base/base.h"

typedef enum { GRADE_PASS, GRADE_NO_GPU, GRADE_UNKNOWN, GRADE_FAIL } Grade;

// From the least serious to the most. A whole run has the most serious cause among its GPUs.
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
} SmokeResult;

// Skips lines that it does not know. A later line about a kind of GPU replaces an earlier one.
SmokeResult result_read(const char *text);
const char *result_text(const SmokeResult *result);

// `root` is the state folder's, and `key` is the configuration's.
bool result_load(const char *root, uint64_t key, SmokeResult *result);
// Dates the result and counts the try, then saves it.
void result_save(const char *root, uint64_t key, SmokeResult *result);

Cause result_gpu_cause(const SmokeResult *result, const GpuResult *gpu);
Cause result_cause(const SmokeResult *result);
Grade cause_grade(Cause cause);
Grade result_grade(const SmokeResult *result);
// Whether building for other targets would fix it.
bool cause_is_targets(Cause cause);

// A result that may change by itself lasts for a minute, and twice as long after each further try.
// Any other lasts as long as its configuration.
bool result_is_current(const SmokeResult *result, uint64_t now);
