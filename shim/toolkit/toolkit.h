// The real nvcc and its host compiler: where they are, and what they can do.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"
#include "settings/settings.h"

// All zero when unknown.
typedef struct {
    unsigned major;
    unsigned minor;
    unsigned patch;
} Version;

// VERSION(12, 8) orders like version_number.
#define VERSION(major, minor) ((major)*1000U + (minor))

static inline unsigned version_number(Version version) {
    return VERSION(version.major, version.minor);
}

typedef struct {
    const char *nvcc;     // its real path; just "nvcc" when assumed
    const char *root;     // the folder above its bin; NULL when assumed
    const char *found_by; // in words: "CUDA_HOME", "the nvcc setting"
    Version version;
    uint64_t stamp;         // changes when the toolkit does
    Strings architectures;  // that it builds for, oldest first: "75", "90", "90a"; empty if unknown
    bool prefixes_steps;    // --all-prefix works
    bool marks_static_stub; // its steps get --static-host-stub exactly when stubs are static
} Toolkit;

// How the shim was called, once a leading cache and nvcc path have been taken off the arguments.
typedef struct {
    const char *cache; // ccache or sccache, from the arguments or the `launcher` setting, or NULL
    const char *nvcc;  // from the arguments, or NULL
    Strings arguments; // the rest
} Invocation;

Invocation invocation_read(Strings arguments, const Settings *settings);

// Finds the real nvcc, which is asked about itself only when the cache has no answer.
// Returns NULL, or an error that lists where it looked.
const char *toolkit_find(const Settings *settings, const char *named_nvcc, Toolkit *toolkit);

typedef enum { HOST_UNKNOWN, HOST_GCC, HOST_CLANG, HOST_MSVC } HostKind;

typedef struct {
    const char *path; // NULL when there is none, or when assumed
    HostKind kind;
    Version version;
    uint64_t stamp;
    Strings include_folders; // the ones that it searches by itself
    Version glibc;           // of the headers that it sees
} Host;

// The host compiler that nvcc would run for this -ccbin, which may be NULL. Cached like a toolkit.
Host host_find(const Settings *settings, const Toolkit *toolkit, const char *ccbin);
