// The shim's own commands, as the Windows program runs them.
#include "os/env.h"
#include "os/file.h"
#include "windows/wine.h"

TestSuite(commands, .init = wine_enter, .fini = wine_leave);

Test(commands, the_program_needs_only_windows_own_libraries) {
    Strings own = STRINGS("advapi32.dll", "iphlpapi.dll", "kernel32.dll", "msvcrt.dll", "ntdll.dll",
                          "psapi.dll", "user32.dll", "userenv.dll", "ws2_32.dll");
    Outcome imports =
        shell_ok("x86_64-w64-mingw32-objdump -p '%s' | sed -n 's/.*DLL Name: //p'", WINDOWS_SHIM);
    Strings names = text_split(text_lower(imports.output), "\n");
    cr_assert(names.count);
    VEC_EACH (name, &names)
        cr_expect(strings_contain(own, *name), "%s", *name);
}

Test(commands, explain_names_the_host_and_its_rules) {
    const char *text = shell_ok("shim --explain -c a.cu '-IC:\\a b'").output;
    assert_contains(text, "19.39");
    assert_contains(text, "msvc-cplusplus");
    assert_contains(text, "\"-IC:\\a b\"");
    assert_contains(shell_ok("shim --explain=json -c a.cu").output, "\\\\bin\\\\nvcc.exe\"");
}

Test(commands, an_overlay_has_the_shim_with_and_without_exe) {
    install_stand_in_cuda("other", "12.4");
    write_file("cuda/include/cuda.h", "header\n");
    shell_ok("shim --overlay 'over lay é'");
    shell_ok("cd 'over lay é/bin' && cmp nvcc nvcc.exe && cmp nvcc '%s'", WINDOWS_SHIM);
    cr_assert_str_eq(read_file("over lay é/include/cuda.h"), "header\n");

    // It is pinned, and runs by the very name that CMake was given.
    env_set("CUDA_PATH", windows_path("other"));
    shell_ok("shim --overlay second && rm second/bin/nvcc.exe");
    assert_contains(shell_ok("start 'over lay é/bin/nvcc' --version").output, "release 12.8");
    assert_contains(shell_ok("start second/bin/nvcc -c a.cu").output, "Zc:__cplusplus]");
}

Test(commands, exec_puts_the_shim_in_a_batch_files_way) {
    write_file("cuda/include/cuda.h", "header\n");
    write_file("build.bat", "@nvcc -c %1\r\n@\"%CudaToolkitNvccPath%\" -c %1\r\n@exit /b 300\r\n");
    Outcome outcome = shell("start \"$SHIM\" --exec ./build.bat a.cu");
    cr_assert_eq(count_in(outcome.output, "Zc:__cplusplus]"), 2, "%s", outcome.errors);
    cr_assert_str_eq(read_file("exit-code"), "0x12C");
}

Test(commands, report_names_the_last_builds_files) {
    shell_ok("cp a.cu é日本.cu && shim -c é日本.cu -DTAKE=20 && shim --report --trace é.json");
    assert_contains(shell_ok("shim --report").output, "é日本.cu");
    assert_contains(read_file("é.json"), "é日本.cu");
}

Test(commands, diagnose_explains_what_no_wrapper_can_repair) {
    write_file("masm.log",
               "MASM : warning A4018: invalid command-line option : /utf-8\r\n"
               "masm.targets(70,5): error MSB3721: The command \"ml64.exe /c /WX /utf-8 x.asm\" "
               "exited with code 1.\r\n");
    assert_contains(shell("shim --diagnose masm.log").output, "ml64.exe failed, not nvcc");
    write_file("cmake.log", "  The CMAKE_CUDA_COMPILER:\r\n\r\n    C:/cuda/bin/nvcc\r\n\r\n"
                            "  is not a full path to an existing compiler tool.\r\n");
    assert_contains(shell("shim --diagnose <cmake.log").output, "--overlay");
}

Test(commands, doctor_finds_the_x86_prompt) {
    assert_lacks(shell("shim --doctor").output, "x86");
    install_stand_in_msvc("14.39", "x86");
    Outcome outcome = shell("shim --doctor");
    cr_assert_eq(outcome.code, 1);
    assert_contains(outcome.output, "x86 developer prompt");
}

static void pretend_gpu(const char *outcome) {
    write_file("Windows/System32/nvcuda.dll", "");
    env_set("_NVCC_SHIM_DRIVER_ROOT", windows_path("Windows"));
    shell_ok("cp cuda/bin/nvcc.exe cuda/bin/__nvcc_device_query.exe");
    write_file("__nvcc_device_query.says", "86");
    write_file("smoke.says", text_format("driver 12080\r\ngpu 86 %s Stand-in\r\n", outcome));
}

Test(commands, smoke_passes_fails_or_finds_no_gpu) {
    cr_assert_eq(shell("shim --smoke -arch=sm_86").code, 77);
    pretend_gpu("pass");
    assert_contains(shell_ok("shim --smoke -arch=sm_86").output, "Stand-in (sm_86)");
    pretend_gpu("cudaErrorNoKernelImageForDevice");
    cr_assert_eq(shell("shim --smoke -arch=sm_90").code, 1);
}

Test(commands, a_required_smoke_run_stops_a_build_for_the_wrong_gpu) {
    pretend_gpu("cudaErrorNoKernelImageForDevice");
    Outcome outcome = shell("NVCC_SHIM_SMOKE=require shim -c a.cu -arch=sm_90");
    cr_assert_eq(outcome.code, 1);
    assert_contains(outcome.errors, "will not run on Stand-in (sm_86)");
}
