// The cache or other shim that made this call, also through a wrapper script.
#pragma once

typedef enum { CALLER_OTHER, CALLER_CCACHE, CALLER_SCCACHE, CALLER_SHIM } CallerKind;

typedef struct {
    CallerKind kind;
    int pid;
    const char *program;
} Caller;

// The nearest one. It costs a few system calls for each process on the way.
Caller caller_find(void);
// The same, among the parent alone.
Caller caller_find_parent(void);
// The cache that is making this call, or CALLER_OTHER.
CallerKind caller_cache(void);
