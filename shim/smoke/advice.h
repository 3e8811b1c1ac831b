// A verdict in words.
#pragma once

#include "smoke/recipe.h"
#include "smoke/verdict.h"

typedef struct {
    const char *finding;
    const char *remedy; // NULL for a pass
} Advice;

// About the weightiest part of the verdict.
Advice advice_for(const Recipe *recipe, const Verdict *verdict);

const char *advice_targets(const Recipe *recipe);                      // "sm_80 compute_80"
const char *advice_gpu_text(const GpuResult *gpu);                     // "NVIDIA H200 (sm_90)"
const char *advice_driver_text(Driver driver, const Verdict *verdict); // "580.95 for CUDA 13.0"
