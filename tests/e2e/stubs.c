// Kernel templates across files, on real toolkits. tests/gpu runs such programs.
#include "base/env.h"
#include "support/sandbox.h"

static void write_sources(void) {
    sandbox_enter();
    write_file("put.h", "template <class T> __global__ void put(T *p);\n"
                        "extern template __global__ void put<long>(long *);\n"
                        "template <> __global__ void put<char>(char *p);\n");
    write_file("offer.h", "#define OFFER(T) template void __global__ put<T>(T *);\n");
    write_file("offers.cu", "#include <offer.h>\n"
                            "template <class T> __global__ void put(T *p) { *p = 1; }\n"
                            "template <> __global__ void put<char>(char *p) { *p = 2; }\n"
                            "OFFER(int) OFFER(long)\n");
    write_file("launches.cu", "#include \"put.h\"\n"
                              "template <class T> __global__ void own(T *p) { *p = 3; }\n"
                              "int main() {\n"
                              "    put<int><<<1, 1>>>(0); put<long><<<1, 1>>>(0);\n"
                              "    put<char><<<1, 1>>>(0); own<int><<<1, 1>>>(0);\n"
                              "}\n");
}

TestSuite(stubs, .init = write_sources, .fini = sandbox_leave);

#define STRICT "-arch=sm_80 -Werror all-warnings -isystem ."

static void use_toolkit(const char *version) {
    env_set("NVCC_SHIM_NVCC", real_nvcc(version));
}

// nm's letter for the stub of the kernel that launches.cu keeps to itself: t is local, W is weak.
static char own_stub_in(const char *file) {
    return shell_ok("nm -C %s | sed -n 's/.* \\(.\\) void own<int>(int\\*)$/\\1/p'", file)
        .output[0];
}

static char build_across_files(const char *version) {
    use_toolkit(version);
    Outcome built = shell_ok("\"$SHIM\" " STRICT " -c offers.cu && \"$SHIM\" " STRICT
                             " -c launches.cu && \"$SHIM\" " STRICT " offers.o launches.o");
    cr_assert_str_empty(built.errors);
    return own_stub_in("launches.o");
}

Test(stubs, across_files_on_12_6) {
    cr_assert_eq(build_across_files("12.6"), 'W');
}

Test(stubs, across_files_on_12_8) {
    cr_assert_eq(build_across_files("12.8"), 'W');
    assert_contains(shell("\"$NVCC_SHIM_NVCC\" " STRICT " -c launches.cu").errors, "error #202");
}

Test(stubs, across_files_on_13_2_where_other_stubs_stay_static) {
    cr_assert_eq(build_across_files("13.2"), 't');
    Outcome plain = shell("\"$NVCC_SHIM_NVCC\" " STRICT " -c offers.cu && "
                          "\"$NVCC_SHIM_NVCC\" offers.o launches.o");
    assert_contains(plain.errors, "undefined reference to `void put<int>");
}

Test(stubs, each_source_of_one_command_is_judged_alone) {
    use_toolkit("12.8");
    shell_ok("NVCC_SHIM_STUB_MODE=per-file \"$SHIM\" " STRICT " offers.cu launches.cu -o program");
    cr_assert_eq(own_stub_in("program"), 't');
}

Test(stubs, deciding_in_advance_gives_the_same_object) {
    use_toolkit("13.0");
    shell_ok("\"$SHIM\" " STRICT " -objtemp -c offers.cu && mv offers.o by-steps.o");
    shell_ok("\"$SHIM\" --explain " STRICT " -objtemp -c offers.cu | tail -n 1 | sh");
    shell_ok("cmp offers.o by-steps.o");
}

Test(stubs, a_dry_run_preprocesses_as_the_host_does_and_leaves_nothing) {
    use_toolkit("13.2");
    write_file("host.cu", "#ifndef __CUDA_ARCH__\n#include \"offers.cu\"\n#endif\n");
    env_set("NVCC_APPEND_FLAGS", "-MD -MF deps -keep -o out.o");
    assert_lacks(shell_ok("\"$SHIM\" --dryrun -I. -c host.cu").errors, "--static-host-stub");
    assert_contains(shell_ok("\"$SHIM\" --dryrun -c launches.cu").errors, "--static-host-stub");
    cr_assert_str_empty(shell("ls deps out.o *.ii tmp/tmpxft*").output);
}

Test(stubs, the_toolkits_own_headers_turn_no_file_weak) {
    write_file("all.cu", "#include <cooperative_groups.h>\n#include <cub/cub.cuh>\n"
                         "#include <thrust/device_vector.h>\n#include <thrust/sort.h>\n");
    env_set("NVCC_SHIM_STUB_MODE", "per-file");
    Strings versions = STRINGS("12.8", "13.2");
    VEC_EACH (version, &versions) {
        use_toolkit(*version);
        assert_contains(shell_ok("\"$SHIM\" --explain -c all.cu").output,
                        "all.cu explicitly instantiates no kernel template\n");
    }
}
