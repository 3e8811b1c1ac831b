// A bell is a named event, which sharing.c opens and child.c waits for.
#pragma once

#include <uv.h>

struct Wakeup {
    HANDLE event;
};
