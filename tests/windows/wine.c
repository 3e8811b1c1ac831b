#include "windows/wine.h"

#include <signal.h>
#include <stdlib.h>

#include "base/windows_path.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"

const char *windows_path(const char *name) {
    return windows_path_tidy(text_format("Z:%s", path_join(env_working_folder(), name)));
}

static void install_program(const char *program, const char *path) {
    uv_fs_t request;
    cr_assert(folder_make(path_parent(path), 0755));
    cr_assert_eq(uv_fs_copyfile(NULL, &request, program, path, 0, NULL), 0, "no %s", program);
    uv_fs_req_cleanup(&request);
}

void install_stand_in_cuda(const char *folder, const char *version) {
    install_program(WINDOWS_PROGRAM("nvcc"), path_join(folder, "bin/nvcc.exe"));
    write_file(path_join(folder, "bin/nvcc.profile"), "");
    write_file(path_join(folder, "bin/release.txt"), version);
}

const char *install_stand_in_msvc(const char *toolset, const char *target) {
    const char *folder =
        text_format("Visual Studio/VC/Tools/MSVC/%s.33519/bin/Host%s/%s", toolset, target, target);
    install_program(WINDOWS_PROGRAM("cl"), path_join(folder, "cl.exe"));
    // nvcc.exe knows MSVC by the first of these, and runs the second.
    write_file("Visual Studio/VC/Auxiliary/Build/vcvarsall.bat", "@echo off\r\n");
    write_file("Visual Studio/VC/Auxiliary/Build/vcvars64.bat", "@echo off\r\n");
    env_set("WINEPATH", windows_path(folder));
    return windows_path(folder);
}

// The path goes through a variable, so that it needs no quoting.
static void write_command(const char *name, const char *variable, const char *program) {
    env_set(variable, program);
    write_program(path_join("commands", name),
                  text_format("#!/bin/sh\nexec wine \"$%s\" \"$@\"\n", variable));
}

void use_real_nvcc(void) {
    const char *root = provided("windows-cuda-13.2");
    env_set("CUDA_PATH", windows_path(root));
    write_command("nvcc", "REAL_NVCC", windows_path(path_join(root, "bin/nvcc.exe")));
}

void wine_enter(void) {
    cr_assert(env_get("WINE_TMPDIR"), "run this suite through tests/windows/with-wine");
    sandbox_enter();
    env_set("TMPDIR", env_get("WINE_TMPDIR"));
    env_set("HERE", windows_path(""));
    env_set("NVCC_SHIM_STATE_DIR", windows_path("state"));
    env_set("PATH", text_format("%s/commands:%s", env_working_folder(), env_get("PATH")));
    write_command("shim", "SHIM", windows_path(WINDOWS_SHIM));
    write_command("start", "START", windows_path(WINDOWS_PROGRAM("start")));
    install_stand_in_cuda("cuda", "12.8");
    env_set("CUDA_PATH", windows_path("cuda"));
    install_stand_in_msvc("14.39", "x64");
    env_set("VSCMD_VER", "17.9"); // as in a developer prompt
    write_file("a.cu", "__global__ void kernel() {}\n");
}

Strings pids_of(const char *program) {
    Strings found = {0};
    Strings pids = folder_list("/proc");
    VEC_EACH (pid, &pids) {
        Buffer name = {0};
        file_read(text_format("/proc/%s/comm", *pid), 100, &name);
        if (text_matches(buffer_text(name), text_format("%s\n", program)) &&
            text_equal(file_real_path(text_format("/proc/%s/cwd", *pid)), env_working_folder()))
            strings_push(&found, *pid);
    }
    return found;
}

bool running(const char *program) {
    return pids_of(program).count;
}

void wine_leave(void) {
    for (Strings pids; (pids = pids_of("*.exe")).count; clock_sleep(10))
        VEC_EACH (pid, &pids)
            kill((pid_t)strtol(*pid, NULL, 10), SIGKILL);
    sandbox_leave();
}

size_t count_in(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}
