// The host compiler that nvcc will run: which it is, and whether the toolkit accepts it.
#pragma once

#include "facts/toolkit.h"

typedef enum { HOST_UNKNOWN, HOST_GCC, HOST_CLANG, HOST_MSVC } HostKind;

const char *host_kind_name(HostKind kind);  // "msvc", as settings and JSON spell it
const char *host_kind_title(HostKind kind); // "MSVC", for a message

typedef struct {
    const char *path; // NULL when there is none, or when assumed
    HostKind kind;
    Version version;
    uint64_t stamp;
    Strings include_folders; // the ones that it searches by itself
    Version glibc;           // of the headers that it sees
    const char *target;      // MSVC's: "x64", "x86" or "ARM64"; NULL for the others
} Host;

// The host compiler that nvcc would run for this -ccbin, which may be NULL. Cached like a toolkit.
Host host_find(const Settings *settings, const Toolkit *toolkit, const char *ccbin);

// The parsers of its answers. The first reads the two streams of `gcc -E -dM -v`, or clang's.
Host host_read_gnu(const char *macros, const char *log);
// From the banner of a bare `cl`, in any language.
Host host_read_msvc(const char *banner);

// host_limits.c reads which compilers a toolkit accepts from its crt/host_config.h.

// Both ends are included, and 0 means that the header sets no such bound.
typedef struct {
    unsigned oldest;
    unsigned newest;
} HostRange;

typedef struct {
    const char *header;              // NULL when the toolkit has none to be found
    HostRange ranges[HOST_MSVC + 1]; // major versions, but for MSVC _MSC_VER: 1939 is 19.39
} HostLimits;

HostLimits host_limits_read(const Toolkit *toolkit);
HostLimits host_limits_parse(const char *header_text);

typedef enum { HOST_FITS, HOST_TOO_OLD, HOST_TOO_NEW } HostFit;

// A compiler fits unless it is known not to.
HostFit host_limits_judge(HostLimits limits, HostKind kind, Version version);
// "gcc up to 14", "MSVC 19.10 to 19.49", or NULL when no limit is known.
const char *host_limits_text(HostLimits limits, HostKind kind);
