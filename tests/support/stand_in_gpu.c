#include "support/stand_in_gpu.h"

#include "os/env.h"
#include "os/file.h"
#include "os/path.h"

static const char *in_sandbox(const char *name) {
    return path_join(path_parent(env_get("HOME")), name);
}

void stand_in_enter(void) {
    sandbox_enter();
    const char *toolkit = provided("cuda-12.8");
    shell_ok("mkdir lib && echo 'libcudart.so.12 { global: *; };' > lib/versions && "
             "gcc -shared -fPIC -I\"$(echo '%s'/targets/*/include)\" "
             "-Wl,--version-script=lib/versions -o lib/libcudart.so.12 "
             "'%s/tests/cases/smoke/stand_in_gpu.c' && ln -s libcudart.so.12 lib/libcuda.so.1",
             toolkit, SOURCE_FOLDER);
    write_file("machine/dev/nvidiactl", "");
    write_file("machine/sys/module/nvidia/version", "570.86.10\n");
    write_file("machine/proc/driver/nvidia/gpus/0000:01:00.0/information", "");
    write_file("machine/sys/bus/pci/devices/0000:01:00.0/device", "0x2330\n");
    write_file("k.cu", "__global__ void kernel() {}\n");
    env_set("_NVCC_SHIM_DRIVER_ROOT", in_sandbox("machine"));
    env_set("LD_LIBRARY_PATH", in_sandbox("lib"));
    env_set("LAUNCH_LOG", in_sandbox("launches"));
    env_set("GPUS", "90");
    env_set("NVCC_APPEND_FLAGS", STAND_IN_FLAGS);
    env_set("NVCC_SHIM_NVCC", real_nvcc("12.8"));
    env_set("NVCC_SHIM_SMOKE", NULL);
}

void stand_in_remove_driver(void) {
    folder_remove(in_sandbox("machine"));
    // The loader stops at the first file of this name, so a real driver is hidden too.
    file_remove(in_sandbox("lib/libcuda.so.1"));
    write_file(in_sandbox("lib/libcuda.so.1"), "");
}

void stand_in_skip_compiles(void) {
    write_program(in_sandbox("quick/nvcc"),
                  text_format("#!/bin/sh\n"
                              "case \" $* \" in\n"
                              "*dryrun*) ;;\n"
                              "*/smoke.cu\\ *) echo >> '%s' ;;\n"
                              "*' -c '*)\n"
                              "    while [ $# -gt 1 ] && [ \"$1\" != -o ]; do shift; done\n"
                              "    exec touch \"${2:-k.o}\" ;;\n"
                              "esac\n"
                              "exec '%s' \"$@\"\n",
                              in_sandbox("builds"), real_nvcc("12.8")));
    env_set("NVCC_SHIM_NVCC", in_sandbox("quick/nvcc"));
}

static const char *read_log(const char *name) {
    return file_is_regular(in_sandbox(name)) ? read_file(in_sandbox(name)) : "";
}

unsigned stand_in_smoke_builds(void) {
    return (unsigned)strlen(read_log("builds"));
}

const char *stand_in_launches(void) {
    return read_log("launches");
}
