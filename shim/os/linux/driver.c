// Looks for NVIDIA's driver in /dev, /proc and /sys.
#include "os/machine.h"
#include "os/os.h"

// The files that show a usable driver. A container that was given no GPU still sees its host's
// /proc and /sys, so those do not count.
static const char *const driver_files[] = {
    "/dev/nvidiactl",
    "/usr/lib/wsl/lib/libcuda.so.1", // WSL, whose driver is Windows'
    "/etc/nv_tegra_release",         // Jetson
};

static const char *read_line(const char *path) {
    const char *line = file_read_short(path);
    return *line ? text_trim(line) : NULL;
}

// By PCI address and model. The driver's own `information` files query the hardware, and take
// 170 microseconds each.
static uint64_t hash_gpus(uint64_t hash, const char *root) {
    Strings addresses = folder_list(text_format("%s/proc/driver/nvidia/gpus", root));
    VEC_EACH (address, &addresses) {
        const char *model = text_format("%s/sys/bus/pci/devices/%s/device", root, *address);
        hash = hash_text(hash_text(hash, *address), read_line(model));
    }
    return hash;
}

Driver os_driver(const char *root) {
    uint64_t stamp = 0;
    for (size_t i = 0; i < COUNT_OF(driver_files) && !stamp; i++)
        stamp = file_stamp(text_format("%s%s", root, driver_files[i]));
    if (!stamp)
        return (Driver){0};
    const char *version = read_line(text_format("%s/sys/module/nvidia/version", root));
    // The file itself is made anew by a driver update, but a device node also by each boot.
    uint64_t driver = version ? hash_text(0, version) : stamp;
    return (Driver){.present = true, .version = version, .stamp = hash_gpus(driver, root)};
}
