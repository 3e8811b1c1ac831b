// Finds the kernel templates that a file offers to other files, by instantiating or specialising
// them explicitly. The rule stub-mode and the aliases in run/ depend on it.
#pragma once

#include "facts/toolkit.h"

// A file, which is read in constant memory, or else text. One that cannot be read is empty.
typedef struct {
    const char *path;
    const char *text;
    size_t size;
    bool is_raw; // it has not been preprocessed, so its macro definitions count
} ScanInput;

typedef enum {
    KERNEL_DECLARATION,    // its definition is somewhere else
    KERNEL_TEMPLATE,       // a template with its body
    KERNEL_INSTANTIATION,  // explicit
    KERNEL_SPECIALISATION, // explicit, with its body
} KernelKind;

typedef struct {
    KernelKind kind;
    bool is_static;
    const char *name;      // without its namespace
    const char *arguments; // "<float,3>", with no spaces; "" when they are left out
} Kernel;

typedef VEC(Kernel) Kernels;

static inline bool kernel_is_offer(const Kernel *kernel) {
    return kernel->kind == KERNEL_INSTANTIATION || kernel->kind == KERNEL_SPECIALISATION;
}

// Every declaration of a kernel template, when one of them is an offer. Otherwise none.
Kernels kernel_scan(ScanInput input);
// Whether the file may launch, or take the address of, a template that `kernels` has the body of.
bool kernel_scan_finds_use(ScanInput input, Kernels kernels);

// Gives a source as the host compiler will see it, by running `nvcc -E` with the compile's flags.
// Failing that, gives the source as it is, or nothing when that is a stream.
ScanInput preprocess_for_host(const Toolkit *toolkit, const Command *compile, Variables changes,
                              const char *source);
