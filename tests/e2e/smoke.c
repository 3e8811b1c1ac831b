// The smoke run's decisions. The kernel is built by the real nvcc and run on a stand-in GPU.
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "state/store.h"
#include "support/stand_in_gpu.h"

#define SM_80 "-gencode arch=compute_80,code=sm_80"
#define SM_90 "-gencode arch=compute_90,code=sm_90"
#define SM_90A "-gencode arch=compute_90a,code=sm_90a"
#define PTX_80 "-gencode arch=compute_80,code=compute_80"
#define ALARM "will not run on Stand-in 90 (sm_90)"

static void enter(void) {
    stand_in_enter();
    stand_in_skip_compiles();
}

TestSuite(smoke, .init = enter, .fini = sandbox_leave);
TestSuite(smoke_real_compile, .init = stand_in_enter, .fini = sandbox_leave);

// Returns what the compile printed.
static const char *compile(const char *flags) {
    Outcome outcome = shell_ok("\"$SHIM\" -c k.cu %s", flags);
    cr_assert_str_empty(outcome.output);
    return outcome.errors;
}

static void assert_silent(const char *printed) {
    cr_assert_str_empty(printed, "did not expect:\n%s", printed);
}

static void assert_builds(unsigned count) {
    cr_assert_eq(stand_in_smoke_builds(), count, "%u builds of the kernel, and not %u",
                 stand_in_smoke_builds(), count);
}

// Dates each entry of the kind in 1970. In a result, the last line about the time counts.
static void age_state(const char *kind) {
    StoreEntries entries = store_list((Store){{"state"}}, kind);
    cr_assert(entries.count);
    VEC_EACH (entry, &entries) {
        const char *text = entry->fields.items[0];
        text = text_starts_with(text, "time ") ? text_format("%stime 1000\n", text) : "1000";
        Buffer bytes = store_encode(0, STRINGS(text));
        cr_assert_eq(file_replace(entry->path, bytes.items, bytes.count, 0600), 0);
    }
}

Test(smoke_real_compile, a_pass_is_silent_and_leaves_nothing_behind) {
    assert_silent(compile(SM_90));
    cr_assert_str_eq(stand_in_launches(), "90\n");
    cr_assert(file_is_regular("k.o"));
    cr_assert_eq(folder_list("tmp").count, 0);
}

// The hit must not replay the warning, whichever side of the shim ccache is on.
static void compile_through_ccache(const char *command) {
    env_set("CCACHE_DIR", path_join(env_working_folder(), "ccache"));
    env_set("PATH", text_format("%s/bin:%s", provided("ccache"), env_get("PATH")));
    assert_contains(shell_ok("%s -c k.cu -o k.o " SM_80, command).errors, ALARM);
    assert_silent(shell_ok("rm k.o && %s -c k.cu -o k.o " SM_80, command).errors);
    shell_ok("ccache --print-stats | grep -E '^(direct|preprocessed)_cache_hit.1$'");
}

Test(smoke_real_compile, ccache_in_front_does_not_store_the_warning) {
    compile_through_ccache("ccache \"$SHIM\"");
}

Test(smoke_real_compile, ccache_behind_does_not_store_the_warning) {
    compile_through_ccache("NVCC_SHIM_LAUNCHER=ccache \"$SHIM\"");
    env_set("NVCC_SHIM_SMOKE", "require");
    cr_assert_eq(shell("NVCC_SHIM_LAUNCHER=ccache \"$SHIM\" -c k.cu -o k.o " SM_80).code, 1);
}

Test(smoke, the_key_is_the_configuration_and_not_the_folder_or_the_spelling) {
    assert_contains(shell_ok("\"$SHIM\" --explain -c k.cu -arch=sm_90").output, "due, beside");
    assert_builds(0);
    compile("-arch=sm_90");
    shell_ok("mkdir other && cd other && \"$SHIM\" -c ../k.cu -O3 -DX -std=c++17 "
             "-gencode 'arch=compute_90,code=[compute_90,sm_90]'");
    assert_builds(1);
    assert_contains(shell_ok("\"$SHIM\" --explain -c k.cu -arch=sm_90").output, "passed: ");

    const char *changes[] = {
        "echo 575.51.03 > machine/sys/module/nvidia/version &&",
        "echo 0x2335 > machine/sys/bus/pci/devices/0000:01:00.0/device &&",
        "CUDA_VISIBLE_DEVICES=0",
        "NVCC_PREPEND_FLAGS='-ccbin g++'",
        "NVCC_PREPEND_FLAGS='-gencode arch=compute_80,code=sm_80'",
        "echo >> quick/nvcc &&",
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        shell_ok("cp -a machine machine.was");
        Outcome explained = shell_ok("%s \"$SHIM\" --explain -c k.cu -arch=sm_90", changes[i]);
        cr_assert(strstr(explained.output, "due, beside"), "after %s", changes[i]);
        shell_ok("rm -r machine && mv machine.was machine");
    }
}

Test(smoke, one_of_64_compiles_runs_it_and_one_speaks) {
    Outcome built = shell_ok("for n in $(seq 64); do \"$SHIM\" -c k.cu -o $n.o " SM_80 " & done; "
                             "wait; ls *.o | wc -l");
    cr_assert_str_eq(built.output, "64\n");
    assert_builds(1);
    cr_assert_str_eq(
        built.errors,
        "nvcc-shim: warning: this build will not run on Stand-in 90 (sm_90): it has code for older "
        "GPUs only (cudaErrorNoKernelImageForDevice); built by CUDA 12.8 for sm_80; driver "
        "570.86.10 for CUDA 12.8\n"
        "nvcc-shim: note: add -gencode arch=compute_90,code=sm_90 (in CMake, add 90 to "
        "CMAKE_CUDA_ARCHITECTURES), or set NVCC_SHIM_ARCH=native\n");

    assert_silent(shell_ok("mkdir a && cd a && \"$SHIM\" -c ../k.cu " SM_80).errors);
    age_state("smoke-warned");
    assert_silent(compile(SM_80));
    assert_contains(shell_ok("mkdir b && cd b && \"$SHIM\" -c ../k.cu " SM_80).errors, ALARM);
    assert_builds(1);
}

Test(smoke, require_fails_each_compile_from_one_run) {
    env_set("NVCC_SHIM_SMOKE", "require");
    Outcome built = shell_ok("for n in $(seq 16); do "
                             "(\"$SHIM\" -c k.cu -o $n.o -arch=sm_100 || echo $?) & done; wait");
    cr_assert_eq(text_split(built.output, "\n").count, 16);
    assert_contains(built.errors, "error: this build " ALARM ": it has code for newer GPUs only");
    cr_assert_neq(shell("ls *.o").code, 0);
    assert_builds(1);
}

Test(smoke, ptx_runs_unless_it_is_newer_than_the_driver) {
    assert_contains(shell_ok("\"$SHIM\" --smoke " PTX_80).output, "passed: the kernel ran on");
    env_set("DRIVER_CUDA", "12040");
    Outcome outcome = shell("\"$SHIM\" --smoke " PTX_80);
    cr_assert_eq(outcome.code, 1);
    assert_contains(outcome.errors, "the PTX is newer than the driver");
    assert_contains(outcome.errors, "for compute_80; driver 570.86.10 for CUDA 12.4");
    assert_contains(outcome.errors, SM_90);
    // The run on demand has replaced the saved pass.
    assert_contains(compile(PTX_80), ALARM);
    assert_builds(2);
}

Test(smoke, a_driver_older_than_the_runtime_is_not_taken_for_no_driver) {
    env_set("DRIVER_CUDA", "11040");
    assert_contains(compile(SM_90), "the GPU (sm_90): the driver is too old for this toolkit");
}

Test(smoke, each_kind_of_gpu_is_tried_once_and_its_result_checked) {
    env_set("GPUS", "80 90:busy 80 90 86:wrong 90");
    Outcome outcome = shell("\"$SHIM\" --smoke " PTX_80);
    cr_assert_str_eq(stand_in_launches(), "80\n90\n86\n");
    cr_assert_eq(outcome.code, 1);
    assert_contains(outcome.errors, "on Stand-in 86 (sm_86): a simple kernel went wrong");
}

static void assert_no_gpu(const char *reason) {
    assert_silent(compile(SM_80));
    Outcome asked = shell("\"$SHIM\" --smoke");
    cr_assert_eq(asked.code, 77);
    assert_contains(asked.errors, reason);
    cr_assert_eq(shell("NVCC_SHIM_ARCH=native \"$SHIM\" --smoke").code, 77);
    Outcome required = shell("NVCC_SHIM_SMOKE=require \"$SHIM\" -c k.cu -o required.o " SM_80);
    cr_assert_eq(required.code, 1);
    assert_contains(required.errors, reason);
    cr_assert(!file_is_regular("required.o"));
    assert_builds(0);
}

Test(smoke, a_hidden_gpu_compiles_nothing) {
    env_set("CUDA_VISIBLE_DEVICES", "");
    assert_no_gpu("no GPU is visible with CUDA_VISIBLE_DEVICES=");
}

Test(smoke, no_driver_compiles_nothing) {
    stand_in_remove_driver();
    assert_silent(compile(SM_80));
    cr_assert_neq(shell("ls state/*/smoke*").code, 0);
    assert_no_gpu("no NVIDIA driver is installed");
}

Test(smoke, calls_that_make_no_program_never_run_it) {
    env_set("NVCC_SHIM_SMOKE", "require");
    write_file("host.cpp", "");
    write_file("CMakeFiles/CMakeScratch/TryCompile-a1/src.cu", "");
    const char *calls[] = {"--version", "-E k.cu", "--dryrun -c k.cu", "-c host.cpp", "-ptx k.cu"};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        shell_ok("\"$SHIM\" -arch=sm_100 %s", calls[i]);
    shell_ok(
        "cd CMakeFiles/CMakeScratch/TryCompile-a1 && \"$SHIM\" -arch=sm_100 -c \"$PWD/src.cu\" "
        "-o src.o");
    env_set("NVCC_SHIM_SMOKE", "off");
    assert_silent(compile(SM_80));
    assert_builds(0);
}

Test(smoke, a_busy_gpu_is_no_alarm_and_is_tried_again_later) {
    env_set("GPUS", "90:busy");
    assert_silent(compile(SM_80));
    env_set("GPUS", "90");
    assert_silent(compile(SM_80));
    env_set("NVCC_SHIM_SMOKE", "require");
    assert_contains(compile(SM_80),
                    "warning: the smoke kernel settled nothing: Stand-in 90 (sm_90) "
                    "is busy");
    assert_silent(compile(SM_80));
    assert_builds(1);

    env_set("NVCC_SHIM_SMOKE", NULL);
    age_state("smoke-result");
    assert_contains(compile(SM_80), ALARM);
    assert_builds(2);
}

Test(smoke, a_full_gpu_and_a_crash_settle_nothing) {
    Outcome outcome = shell("GPUS='80:full 90:crashing' \"$SHIM\" --smoke " PTX_80);
    cr_assert_eq(outcome.code, 77);
    assert_contains(outcome.errors, "the memory of Stand-in 80 (sm_80) is full");
    assert_contains(shell_ok("tail -c +9 state/*/smoke-result-*").output,
                    "its program died of signal 11");
}

#define SURVIVORS "grep -ls \"^$PWD/tmp/\" /proc/[0-9]*/cmdline"

Test(smoke, a_hung_gpu_holds_up_neither_the_compile_nor_the_build) {
    env_set("GPUS", "90:hung");
    // The object is there, and another compile comes and goes, while the first still waits.
    Outcome built = shell_ok("\"$SHIM\" -c k.cu " SM_90 " & "
                             "while [ ! -e k.o ]; do sleep 0.1; done; "
                             "\"$SHIM\" -c k.cu -o second.o " SM_90 " && kill -0 $! && wait $!");
    assert_silent(built.errors);
    assert_contains(shell_ok("\"$SHIM\" --explain -c k.cu " SM_90).output, "no answer in 15 s");
    assert_silent(shell(SURVIVORS).output);
    cr_assert_eq(folder_list("tmp").count, 0);
}

Test(smoke, a_cancelled_run_leaves_no_process_and_no_result) {
    env_set("GPUS", "90:hung");
    Outcome ended =
        shell("\"$SHIM\" --smoke " SM_90 " & "
              "while [ -z \"$(" SURVIVORS ")\" ]; do sleep 0.2; done; kill $!; wait $!");
    cr_assert_eq(ended.code, 128 + 15);
    shell_ok("for n in $(seq 50); do [ -z \"$(" SURVIVORS ")\" ] && exit; sleep 0.1; done; false");
    cr_assert_eq(folder_list("tmp").count, 0);
    cr_assert_neq(shell("ls state/*/smoke-result-*").code, 0);
}

Test(smoke, files_for_other_gpus_are_no_fault_until_the_targets_change) {
    env_set("NVCC_SHIM_SMOKE", "require");
    assert_silent(compile(SM_90A " -o hopper.o"));
    assert_silent(compile(SM_80 " -o ampere.o"));
    env_set("NVCC_SHIM_SMOKE", NULL);
    assert_silent(compile(SM_80 " -o ampere2.o"));
    assert_contains(compile(SM_80 " -o hopper.o"), ALARM);
    assert_builds(2);
}

static int require_in(const char *folder, const char *source) {
    return shell("cd %s && NVCC_SHIM_SMOKE=require \"$SHIM\" -c %s " SM_80, folder, source).code;
}

Test(smoke, files_that_are_still_to_come_count_too) {
    write_file("make/Makefile",
               "a.o: a.cu\n\t$(NVCC) " SM_80 "\nb.o: b.cu\n\t$(NVCC) " SM_90A "\n");
    cr_assert_eq(require_in("make", "../k.cu"), 0);
    write_file("make/Makefile", "a.o: a.cu\n\t$(NVCC) " SM_80 "\n# was " SM_90A "\n");
    cr_assert_eq(require_in("make", "../k.cu"), 1);

    write_file("ninja/build.ninja",
               "build a.o: cuda\n FLAGS = " SM_80 "\nbuild b.o: cuda\n FLAGS = "
               "--generate-code=arch=compute_90a,code=[sm_90a]");
    cr_assert_eq(require_in("ninja", "../k.cu"), 0);
    cr_assert_eq(shell("cd ninja && NVCC_SHIM_SMOKE=require NVCC_SHIM_ARCH=80-real \"$SHIM\" -c "
                       "../k.cu")
                     .code,
                 1);

    write_file("named/gemm_sm80.cu", "");
    cr_assert_eq(require_in("named", "gemm_sm80.cu"), 1);
    write_file("named/gemm_sm90.cu", "");
    cr_assert_eq(require_in("named", "gemm_sm80.cu"), 0);
    assert_builds(1);
}

Test(smoke, state_that_is_damaged_or_unusable_never_stops_a_compile) {
    compile(SM_90);
    shell_ok("for file in state/*/smoke-*; do truncate -s 20 $file; done");
    assert_silent(compile(SM_90));
    assert_builds(2);
    env_set("NVCC_SHIM_STATE_DIR", "/dev/null/state");
    assert_silent(compile(SM_80));
    assert_builds(2);
}

Test(smoke, a_mistake_in_the_flags_is_a_failure_and_not_a_pass) {
    Outcome outcome = shell("\"$SHIM\" --smoke --no-such-option");
    cr_assert_eq(outcome.code, 1);
    assert_contains(outcome.errors, "--no-such-option is not an option of nvcc");
    outcome = shell("\"$SHIM\" --smoke -arch=sm_x");
    cr_assert_eq(outcome.code, 1);
    assert_contains(outcome.errors, "sm_x");
}

Test(smoke, native_is_asked_once_for_each_set_of_gpus) {
    env_set("NVCC_SHIM_ARCH", "native");
    const char *explain = "\"$SHIM\" --explain=json -c k.cu";
    assert_contains(shell_ok("GPUS='86 90' %s", explain).output, "sm_86");
    assert_contains(shell_ok("GPUS=80 %s", explain).output, "sm_86");
    assert_contains(shell_ok("GPUS=80 CUDA_VISIBLE_DEVICES=1 %s", explain).output, "sm_80");
}

Test(smoke, a_cross_compiled_program_is_not_run) {
    write_program("cross/g++",
                  "#!/bin/sh\ng++ \"$@\" || exit\nfor word; do case $word in */smoke)\n"
                  "printf '\\052' | dd of=\"$word\" bs=1 seek=18 conv=notrunc status=none\n"
                  "esac; done\n");
    Outcome outcome = shell("\"$SHIM\" --smoke -ccbin cross/g++ " SM_80);
    cr_assert_eq(outcome.code, 77, "%s", outcome.errors);
    assert_contains(outcome.errors, "builds for another processor");
}

Test(smoke, a_pasted_compile_line_is_tested_and_not_carried_out) {
    Outcome outcome =
        shell_ok("\"$SHIM\" --smoke \"$NVCC_SHIM_NVCC\" -O3 -MD -MF k.d -dc k.cu -o k.o "
                 "-gencode arch=compute_90,code=lto_90 -Xcompiler -fsanitize=address");
    assert_contains(outcome.output, "built by CUDA 12.8 for sm_90;");
    cr_assert(!file_is_regular("k.o") && !file_is_regular("k.d"));
}
