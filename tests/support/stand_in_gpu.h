// A sandbox with CUDA 12.8, a driver's files and the GPUs of tests/cases/smoke/stand_in_gpu.c.
// It starts with one sm_90 GPU and the default smoke setting.
#pragma once

#include "support/sandbox.h"

// The flags that make a program use the stand-in. NVCC_APPEND_FLAGS holds them.
#define STAND_IN_FLAGS "-cudart shared"

void stand_in_enter(void);
// A machine with no driver at all, whatever this one has.
void stand_in_remove_driver(void);

// From now on nvcc only touches the object of a `-c`, and still does all else, for tests that
// compile many times. Each build of the smoke kernel is counted.
void stand_in_skip_compiles(void);
unsigned stand_in_smoke_builds(void);
// The architecture of each GPU that a kernel was launched on: "80\n90\n".
const char *stand_in_launches(void);
