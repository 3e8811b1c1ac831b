// The Windows rules, with NVIDIA's own nvcc.exe in front of the stand-in cl.exe.
#include "base/windows_path.h"
#include "os/env.h"
#include "os/file.h"
#include "windows/wine.h"

static void enter(void) {
    wine_enter();
    use_real_nvcc();
    write_file("host.cpp", "int host;\n");
}

TestSuite(msvc, .init = enter, .fini = wine_leave);

// The arguments that cl.exe got for compiling host.cpp, each in brackets.
static const char *cl_gets(const char *command) {
    file_remove("cl.log");
    shell_ok("%s -c host.cpp", command);
    Strings calls = text_split(read_file("cl.log"), "\n");
    assert_contains(calls.items[calls.count - 1], "[-c]");
    return calls.items[calls.count - 1];
}

static const char *everything(Outcome outcome) {
    return text_format("%s%s", outcome.output, outcome.errors);
}

Test(msvc, a_kernel_compiles_to_the_same_code_as_without_the_shim) {
    shell_ok("nvcc -cubin a.cu -o plain.cubin && shim -cubin a.cu -o shim.cubin");
    shell_ok("test -s plain.cubin && cmp plain.cubin shim.cubin");
}

// The shape of the failure in CUTLASS 3.3 to 3.5.0.
Test(msvc, a_true_cplusplus_cures_the_constant_expression_error) {
    write_file("tile.cu", "#if __cplusplus >= 201700L\n#define SINCE_17 constexpr\n"
                          "#else\n#define SINCE_17\n#endif\n"
                          "__device__ SINCE_17 int least(int a, int b) { return a < b ? a : b; }\n"
                          "template <int width> struct Tile {};\n"
                          "__global__ void kernel() { Tile<least(4, 8)> tile; (void)tile; }\n");
    Outcome plain = shell("nvcc -std=c++17 -ptx tile.cu");
    cr_assert_neq(plain.code, 0);
    assert_contains(everything(plain), "expression must have a constant value");
    shell_ok("shim -std=c++17 -ptx tile.cu");
    assert_contains(read_file("tile.ptx"), ".entry _Z6kernelv");
}

Test(msvc, the_legacy_infinity_cures_error_221) {
    write_file("huge.cu", "#ifdef _UCRT_LEGACY_INFINITY\n"
                          "#define INFINITY ((float)(1e+300 * 1e+300))\n"
                          "#else\n#define INFINITY ((float)(1e+300))\n#endif\n"
                          "__global__ void kernel(float *out) { *out = INFINITY; }\n");
    Outcome plain = shell("nvcc -Werror all-warnings -ptx huge.cu");
    cr_assert_neq(plain.code, 0);
    assert_contains(everything(plain), "#221-D");
    shell_ok("shim -Werror all-warnings -ptx huge.cu");
    assert_contains(read_file("huge.ptx"), "2139095040"); // the bits of infinity
}

Test(msvc, error_940_is_explained_and_silenced_only_on_request) {
    write_file("rank.cu", "__device__ int rank() {}\n"
                          "__global__ void kernel(int *out) { *out = rank(); }\n");
    Outcome outcome = shell("shim -Werror all-warnings -ptx rank.cu");
    cr_assert_neq(outcome.code, 0);
    assert_contains(everything(outcome), "#940-D");
    assert_contains(outcome.errors, "allow-missing-return");
    shell_ok("NVCC_SHIM_ENABLE=allow-missing-return shim -Werror all-warnings -ptx rank.cu");
}

Test(msvc, cuda_13_2_gets_the_conforming_preprocessor) {
    write_file("cub.cu", "#if _MSVC_TRADITIONAL\n#error the traditional preprocessor\n#endif\n");
    cr_assert_neq(shell("nvcc -E cub.cu").code, 0);
    shell_ok("shim -E cub.cu");
    assert_lacks(shell_ok("CUDA_PATH=$HERE/cuda shim -c cub.cu").output, "Zc:preprocessor");
}

// MSVC spells __global__ in its own way, and no step comes back through the shim to show the text.
Test(msvc, only_a_file_that_instantiates_a_kernel_gets_visible_stubs) {
    write_file("put.cuh", "template <class T> __global__ void put(T *out) { *out = 1; }\n"
                          "#define INSTANTIATE(T) template __global__ void put<T>(T *)\n");
    write_file("defines.cu", "#include \"put.cuh\"\nINSTANTIATE(int);\n");
    write_file("includes.cu", "#include \"put.cuh\"\n");
    env_set("NVCC_SHIM_LOG", windows_path("log"));
    shell_ok("shim -c includes.cu");
    assert_lacks(read_file("log"), "template-stub=false");
    shell_ok("shim -c defines.cu");
    assert_contains(read_file("log"), "template-stub=false");
}

Test(msvc, each_rule_follows_the_version_of_cl) {
    env_set("CUDA_PATH", windows_path("cuda"));
    install_stand_in_cuda("cuda", "13.2");
    install_stand_in_msvc("14.13", "x64");
    assert_lacks(shell_ok("shim -c a.cu").output, "Zc:");
    install_stand_in_msvc("14.14", "x64");
    const char *arguments = shell_ok("shim -c a.cu").output;
    assert_contains(arguments, "Zc:__cplusplus]");
    assert_lacks(arguments, "Zc:preprocessor");

    env_set("NEW_MSVC", install_stand_in_msvc("14.25", "x64"));
    env_set("WINEPATH", NULL);
    assert_contains(shell_ok("shim -ccbin \"$NEW_MSVC\" -c a.cu").output, "Zc:preprocessor]");
}

Test(msvc, cl_is_asked_its_version_once) {
    shell_ok("shim -c host.cpp && shim -c host.cpp");
    cr_assert_eq(count_in(read_file("cl.log"), "cl []\n"), 1);
}

Test(msvc, the_users_own_choice_stands_wherever_it_is_given) {
    assert_contains(cl_gets("shim"), "Zc:__cplusplus]");
    write_file("flags.rsp", "-IC:\\a\\ -Xcompiler \"/W3 /Zc:__cplusplus-\"\r\n");
    Strings commands = STRINGS(
        "shim -Xcompiler '/W3 /Zc:__cplusplus- /FS'",
        "shim '-Xcompiler=-Fdx.dir\\,-Zc:__cplusplus-'", "shim '-Xcompiler=\"/Zc:__cplusplus-\"'",
        "shim --options-file flags.rsp", "CL='/W3 /Zc:__cplusplus-' shim",
        "_CL_='\"-Zc:__cplusplus-\"' shim", "NVCC_APPEND_FLAGS=-Xcompiler=/Zc:__cplusplus- shim");
    VEC_EACH (command, &commands) {
        const char *arguments = cl_gets(*command);
        cr_expect(strstr(arguments, "Zc:__cplusplus-]") && !strstr(arguments, "Zc:__cplusplus]"),
                  "%s\ngave %s", *command, arguments);
    }
}

Test(msvc, bare_msvc_flags_reach_cl) {
    cr_assert_neq(shell("nvcc /bigobj -c host.cpp").code, 0);
    assert_contains(cl_gets("shim /EHsc /bigobj /utf-8"), "[/EHsc] [/bigobj] [/utf-8]");
}

Test(msvc, msys_and_cygwin_paths_are_converted_and_nothing_else_is) {
    write_file("sub dir/other.cpp", "int other;\n");
    shell_ok("shim -c \"/z$PWD/sub dir/other.cpp\" -o \"/cygdrive/z$PWD/sub dir/other.obj\" "
             "-I/c/include -DROOT=/c/x -Xcompiler /I/c/y");
    cr_assert(file_is_regular("sub dir/other.obj"));
    const char *log = read_file("cl.log");
    assert_contains(log, "[-IC:/include]");
    assert_contains(log, "[ROOT=/c/x]");
    assert_contains(log, "[/I/c/y]");
}

Test(msvc, msbuilds_command_compiles) {
    env_set("MSVC", install_stand_in_msvc("14.39", "x64"));
    shell_ok("mkdir -p x.dir/Debug shim && cp '%s' shim/nvcc.exe", WINDOWS_SHIM);
    shell_ok(
        "start shim/nvcc.exe '-gencode=arch=compute_86,code=\"sm_86,compute_86\"' "
        "--use-local-env -ccbin \"$MSVC\" -x cu '-IC:\\a b\\include' --keep-dir 'x.dir\\Debug' "
        "-maxrregcount=0 --machine 64 --compile -cudart static -g -D_MBCS "
        "'-DCMAKE_INTDIR=\"Debug\"' -Xcompiler '/EHsc /W1 /nologo /Od /FS /Zi /RTC1 /MDd ' "
        "-Xcompiler '/Fdx.dir\\Debug\\vc143.pdb' -o 'x.dir\\Debug\\a.obj' \"$HERE\\\\a.cu\"");
    cr_assert(file_is_regular("x.dir/Debug/a.obj"));
    const char *log = read_file("cl.log");
    assert_contains(log, "[/MDd] [/Fdx.dir\\Debug\\vc143.pdb]");
    assert_contains(log, "[CMAKE_INTDIR=\"Debug\"]");
    assert_contains(log, "Zc:__cplusplus]");
}

// A command that just fits, so that what the rules add takes it past the limit.
static const char *fullest_command(const char *first, const char *filler) {
    Strings argv = STRINGS(env_get("SHIM"), "-c", "host.cpp", first);
    Buffer command = {0};
    buffer_format(&command, "shim '%s'", first);
    size_t length = windows_command_length(argv) + 2; // Wine quotes the program
    for (int i = 0;; i++) {
        const char *argument = text_format("%s%d", filler, i);
        length += windows_command_length(STRINGS(argument)) + 1;
        if (length > WINDOWS_LONGEST_COMMAND)
            return command.items;
        buffer_format(&command, " '%s'", argument);
    }
}

Test(msvc, a_command_past_the_limit_is_spilled_whole) {
    const char *command = fullest_command("-DTEXT=\"é, b\"", "-IC:\\some dir\\n");
    const char *spilled = cl_gets(command);
    cr_assert_eq(count_in(spilled, "[-IC:/some dir/n"), count_in(command, "-IC:"));
    assert_contains(spilled, "[TEXT=\"\xE9, b\"]"); // nvcc.exe works in the ANSI code page
    assert_contains(spilled, "Zc:__cplusplus]");
}

Test(msvc, a_command_that_no_file_can_hold_is_refused_and_never_cut) {
    Outcome outcome = shell("%s -c host.cpp", fullest_command("-DA", "-DB=é"));
    cr_assert_eq(outcome.code, 1);
    assert_contains(outcome.errors, "nvcc-shim: error:");
    cr_assert_not(file_is_regular("host.obj"));
}
