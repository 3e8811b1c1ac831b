#include "commands/doctor.h"
#include "facts/cmake_tree.h"
#include "support/sandbox.h"

TestSuite(host_limits, .init = sandbox_enter, .fini = sandbox_leave);

Test(host_limits, come_from_each_real_toolkits_header) {
    static const char *const expected[][2] = {
        {"cuda-12.0", "gcc up to 12, clang 3 to 14, MSVC 19.10 to 19.39"},
        {"cuda-12.6", "gcc up to 13, clang 3 to 18, MSVC 19.10 to 19.49"},
        {"cuda-12.8", "gcc up to 14, clang 3 to 19, MSVC 19.10 to 19.49"},
        {"cuda-13.0", "gcc up to 15, clang 3 to 20, MSVC 19.20 to 19.49"},
        {"cuda-13.2", "gcc up to 15, clang 3 to 21, MSVC 19.20 to 19.59"},
    };
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        HostLimits limits = host_limits_read(&(Toolkit){.root = provided(expected[i][0])});
        cr_assert_str_eq(text_format("%s, %s, %s", host_limits_text(limits, HOST_GCC),
                                     host_limits_text(limits, HOST_CLANG),
                                     host_limits_text(limits, HOST_MSVC)),
                         expected[i][1]);
    }
}

Test(host_limits, a_compiler_fits_unless_it_is_known_not_to) {
    HostLimits limits = {.ranges = {[HOST_GCC] = {0, 12}, [HOST_MSVC] = {1920, 1939}}};
    cr_assert_eq(host_limits_judge(limits, HOST_GCC, (Version){12, 9, 0}), HOST_FITS);
    cr_assert_eq(host_limits_judge(limits, HOST_GCC, (Version){13, 0, 0}), HOST_TOO_NEW);
    cr_assert_eq(host_limits_judge(limits, HOST_MSVC, (Version){19, 16, 0}), HOST_TOO_OLD);
    cr_assert_eq(host_limits_judge(limits, HOST_MSVC, (Version){0}), HOST_FITS);
    cr_assert_eq(host_limits_judge(limits, HOST_CLANG, (Version){30, 0, 0}), HOST_FITS);
    cr_assert_null(host_limits_read(&(Toolkit){.root = "."}).header);
}

static const char *on_windows(Host host, const char *prompt_target) {
    DoctorReport report = {0};
    check_host(&report,
               &(HostFacts){PLATFORM_WINDOWS, host, .limits.ranges[HOST_MSVC] = {1910, 1939},
                            .cuda = {12, 0, 0}, .prompt_target = prompt_target});
    return doctor_text(report);
}

static Host msvc(unsigned minor, const char *target) {
    return (Host){"cl.exe", HOST_MSVC, {19, minor, 1}, .target = target};
}

Test(doctor_checks, the_x86_prompt_is_a_fault) {
    assert_contains(on_windows(msvc(39, "x64"), "x64"), "no faults, no warnings");
    assert_contains(on_windows(msvc(39, "x86"), NULL), "FAULT    this is the x86 developer prompt");
    assert_contains(on_windows(msvc(39, NULL), "x86"), "x64 Native Tools Command Prompt");
    assert_contains(on_windows(msvc(39, "x64"), "x86"), "no faults");
    assert_contains(on_windows((Host){0}, NULL), "cl.exe is not on PATH");
    assert_contains(on_windows(msvc(40, "x64"), NULL), "too new: CUDA 12.0 takes MSVC 19.10 to");
}

static const char *with_gpus(const char *lines, bool names_targets, SmokeMode mode) {
    Settings settings = {.smoke = mode};
    Toolkit toolkit = {.version = {13, 2, 0}};
    SmokeConfig config = {&settings, &toolkit, .target_names = "compute_75",
                          .names_targets = names_targets};
    SmokeResult result = result_read(lines);
    DoctorReport report = {0};
    check_gpus(&report, &config, &result);
    return doctor_text(report);
}

Test(doctor_checks, a_driver_is_judged_against_the_toolkit) {
    assert_contains(with_gpus("driver 13020\ngpu 90 pass A", true, SMOKE_WARN),
                    "no faults, no warnings");
    assert_contains(with_gpus("driver 13000\ngpu 90 pass A", true, SMOKE_WARN),
                    "cannot compile its PTX");
    const char *old =
        with_gpus("driver 12080\nerror cudaErrorInsufficientDriver", true, SMOKE_WARN);
    assert_contains(old, "a toolkit no newer than CUDA 12.8");
    assert_contains(old, "\n1 fault,");
}

Test(doctor_checks, only_what_will_surely_fail_is_a_fault) {
    const char *refused = "driver 13000\ngpu 90 cudaErrorUnsupportedPtxVersion A";
    assert_contains(with_gpus(refused, true, SMOKE_WARN), "\n1 fault,");
    assert_contains(with_gpus(refused, false, SMOKE_WARN), "no faults, 2 warnings");
    assert_contains(with_gpus("driver 13020\ngpu 90 cudaErrorMemoryAllocation A", true, SMOKE_WARN),
                    "no faults, 1 warning");
    assert_contains(with_gpus("trouble too slow", true, SMOKE_WARN), "no faults, 1 warning");
    assert_contains(with_gpus("absent none", true, SMOKE_WARN), "no faults, no warnings");
    assert_contains(with_gpus("absent none", true, SMOKE_REQUIRE), "\n1 fault,");
}

Test(doctor_checks, little_memory_and_another_toolkits_tree_are_warnings) {
    DoctorReport report = {0};
    Budget budget = {.machine = {.total_bytes = 8ULL << 30, .limit = "the machine's memory"},
                     .memory = 7ULL << 30,
                     .jobs = 4};
    check_memory(&report, &budget, 4ULL << 30);
    cr_assert_eq(doctor_count(report, LEVEL_WARNING), 0);
    check_memory(&report, &budget, 300 << 20);
    CMakeTree tree = {.folder = "/build", .version = {12, 8, 0}};
    Toolkit toolkit = {"/cuda/bin/nvcc", "/cuda", "PATH", {13, 0, 0}, .tree = &tree};
    check_toolkits(&report, &toolkit, (Toolkits){0});
    cr_assert_eq(doctor_count(report, LEVEL_WARNING), 2);
}
