// Finds the cache or the other shim that made this call, also when wrapper scripts lie in between.
#pragma once

typedef enum { CALLER_OTHER, CALLER_CCACHE, CALLER_SCCACHE, CALLER_SHIM } CallerKind;

typedef struct {
    CallerKind kind;
    int pid;
    const char *program;
} Caller;

// The nearest one. All zero when there is none.
Caller caller_find(void);
// The same, among the parent alone.
Caller caller_find_parent(void);
// The cache that is making this call, or CALLER_OTHER.
CallerKind caller_cache(void);
