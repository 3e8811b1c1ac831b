// Looks for NVIDIA's driver in the system folder and the registry.
#include <windows.h>

#include "os/machine.h"
#include "os/os.h"

// Plug and Play lists the devices that a driver serves as the values "0", "1" and so on.
static uint64_t hash_gpus(uint64_t hash) {
    for (unsigned index = 0;; index++) {
        char device[512];
        DWORD size = sizeof device;
        if (RegGetValueA(HKEY_LOCAL_MACHINE, "SYSTEM\\CurrentControlSet\\Services\\nvlddmkm\\Enum",
                         text_format("%u", index), RRF_RT_REG_SZ, NULL, device, &size))
            return hash;
        hash = hash_text(hash, device);
    }
}

Driver os_driver(const char *root) {
    const char *windows = *root ? root : env_get("SystemRoot");
    uint64_t stamp = windows ? file_stamp(path_join(windows, "System32\\nvcuda.dll")) : 0;
    return stamp ? (Driver){.present = true, .stamp = hash_gpus(stamp)} : (Driver){0};
}
