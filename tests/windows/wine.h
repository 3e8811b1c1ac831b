// A sandbox for one test under Wine, which tests/windows/with-wine has started.
//
//     TestSuite(name, .init = wine_enter, .fini = wine_leave);
//
// CUDA_PATH names a stand-in CUDA 12.8 in cuda/, and a stand-in MSVC 19.39 is on PATH. Command
// lines are sh's. In them `shim` runs nvcc-shim.exe, `start` runs programs/start.c, $SHIM is the
// shim's Windows path and $HERE is the sandbox's.
#pragma once

#include <uv.h>

#include "os/clock.h"
#include "support/sandbox.h"

#define WINDOWS_SHIM BUILD_FOLDER "/windows/nvcc-shim.exe"
#define WINDOWS_PROGRAM(name) BUILD_FOLDER "/windows/tests/windows/programs/" name ".exe"

void wine_enter(void);
void wine_leave(void);

// "Z:\tmp\sandbox\name", for a name in the sandbox or an absolute Linux path.
const char *windows_path(const char *name);

void install_stand_in_cuda(const char *folder, const char *version);
// Puts this one on PATH in place of the last. The toolset of MSVC 19.39 is "14.39".
const char *install_stand_in_msvc(const char *toolset, const char *target);
// Points CUDA_PATH at NVIDIA's own nvcc.exe, which `nvcc` then runs without the shim.
void use_real_nvcc(void);

// The Linux pids of the Windows programs that run in this sandbox. The name may be a glob.
Strings pids_of(const char *program);
bool running(const char *program);
size_t count_in(const char *text, const char *part);

// Fails the test unless the condition comes to hold within a minute.
#define await(condition)                                                                           \
    for (int tries = 0; !(condition); tries++, clock_sleep(20))                                    \
    cr_assert(tries < 3000, "never came true: " #condition)
