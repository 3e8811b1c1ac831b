#pragma once

#include <uv.h>

struct Bell {
    HANDLE event;
};
