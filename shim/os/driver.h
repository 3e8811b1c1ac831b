// NVIDIA's driver, as far as a few system calls can tell. Nothing here loads it or wakes a GPU.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool present;        // a program here might reach a GPU; only running one can tell for sure
    const char *version; // "580.178.04", or NULL where the system does not say
    uint64_t stamp;      // changes with the driver and with the installed GPUs
} Driver;

// `root` is "" for this machine, or a folder that stands for / or C:\Windows in a test.
Driver os_driver(const char *root);
