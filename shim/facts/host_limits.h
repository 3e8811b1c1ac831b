// Which host compilers a toolkit accepts, by its own crt/host_config.h.
#pragma once

#include "facts/toolkit.h"

// Both ends are included, and 0 means that the header sets no such bound.
typedef struct {
    unsigned oldest;
    unsigned newest;
} HostRange;

typedef struct {
    const char *header; // NULL when the toolkit has none to be found
    HostRange gcc;      // major versions
    HostRange clang;    // major versions
    HostRange msvc;     // _MSC_VER: 1939 for MSVC 19.39
} HostLimits;

HostLimits host_limits_read(const Toolkit *toolkit);
HostLimits host_limits_parse(const char *header_text);

typedef enum { HOST_FITS, HOST_TOO_OLD, HOST_TOO_NEW } HostFit;

// A compiler fits unless it is known not to.
HostFit host_limits_judge(HostLimits limits, HostKind kind, Version version);
// "gcc up to 14", "MSVC 19.10 to 19.49", or NULL when no limit is known.
const char *host_limits_text(HostLimits limits, HostKind kind);
