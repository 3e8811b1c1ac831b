#include "toolkit/toolkit.h"

Invocation invocation_read(Strings arguments, const Settings *settings) {
    return (Invocation){.cache = settings->launcher, .arguments = arguments};
}

const char *toolkit_find(const Settings *settings, const char *named_nvcc, Toolkit *toolkit) {
    *toolkit = (Toolkit){.nvcc = named_nvcc ? named_nvcc : settings->nvcc};
    return toolkit->nvcc ? NULL : "set NVCC_SHIM_NVCC";
}

Host host_find(const Settings *settings, const Toolkit *toolkit, const char *ccbin) {
    (void)settings;
    (void)toolkit;
    return (Host){.path = ccbin};
}
