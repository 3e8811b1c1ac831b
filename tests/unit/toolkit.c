#include "facts/toolkit.h"
#include "facts/cmake_tree.h"
#include "facts/host.h"
#include "facts/programs.h"
#include "os/env.h"
#include "state/store.h"
#include "support/sandbox.h"

TestSuite(toolkit, .init = sandbox_enter, .fini = sandbox_leave);

Test(toolkit, every_windows_form_names_the_program) {
    Strings forms =
        STRINGS("C:\\x\\bin\\nvcc", "C:/x/bin/nvcc.exe", "/c/x", "/cygdrive/c/x", "\"C:\\x\"",
                "C:\\x\\bin\"", "C:\\\\x//bin\\", " C:\\x\\ ", "C:\\x\\bin");
    VEC_EACH (form, &forms)
        cr_assert(strings_contain(places_of_nvcc(PLATFORM_WINDOWS, *form), "C:\\x\\bin\\nvcc.exe"),
                  "%s", *form);
    cr_assert_str_eq(places_of_nvcc(PLATFORM_WINDOWS, "C:\\x\\NVCC.EXE").items[0],
                     "C:\\x\\NVCC.EXE");
    cr_assert(strings_contain(places_of_nvcc(PLATFORM_WINDOWS, "//host/a b/ツール/"),
                              "\\\\host\\a b\\ツール\\bin\\nvcc.exe"));
    cr_assert_str_eq(program_name_of(PLATFORM_WINDOWS, "\"C:/x/NVCC.EXE\""), "nvcc");
    cr_assert(strings_contain(places_of_nvcc(PLATFORM_LINUX, "/x/nvcc.exe"), "/x/nvcc"));
}

Test(toolkit, the_working_directory_is_never_searched) {
    Strings places = places_on_path(PLATFORM_WINDOWS, ";.;bin;C:;\"C:\\a b\\\";/d/e", "nvcc");
    cr_assert_str_eq(text_join(places, "|"), "C:\\a b\\nvcc.exe|D:\\e\\nvcc.exe");
    cr_assert_str_eq(text_join(places_on_path(PLATFORM_LINUX, ":.:bin:/a/", "nvcc"), "|"),
                     "/a/nvcc");
    cr_assert_eq(places_on_path(PLATFORM_LINUX, NULL, "nvcc").count, 0);
}

Test(toolkit, versioned_variables_come_newest_first) {
    Strings names = STRINGS("CUDA_PATH_V9_2", "CUDA_PATH", "CUDA_PATH_V12_10", "CUDA_PATH_V12_8");
    cr_assert_str_eq(text_join(places_newest_first(names, "cuda_path_v?*_?*"), " "),
                     "CUDA_PATH_V12_10 CUDA_PATH_V12_8 CUDA_PATH_V9_2");
}

Test(toolkit, versions) {
    cr_assert_str_eq(version_text(facts_read_version("(c) 2005-2025 1.2\nrelease 12.8, V12.8.93")),
                     "12.8.93");
    cr_assert_str_eq(version_text(facts_read_version("true (GNU coreutils) 9.1")), "unknown");
    cr_assert_str_eq(version_text(version_read("msvc-19.39")), "19.39");
}

Test(toolkit, the_launcher_form) {
    write_program("nvcc-12.8", "");
    write_program("nvcc_test.cu", "");
    Settings settings = {.launcher = "from-settings"};
    Invocation both = invocation_read(STRINGS("/a/sccache", "/b/nvcc.exe", "-c"), &settings);
    cr_assert_str_eq(both.cache, "/a/sccache");
    cr_assert_str_eq(both.nvcc, "/b/nvcc.exe");
    cr_assert_str_eq(text_join(both.arguments, " "), "-c");
    cr_assert_str_eq(invocation_read(STRINGS("./nvcc-12.8"), &settings).nvcc, "./nvcc-12.8");

    Strings inputs = STRINGS("./nvcc_test.cu", "-I/x/nvcc", "-L/x/ccache", "nvcc.o", "nvcc-9");
    VEC_EACH (input, &inputs) {
        Invocation plain = invocation_read(STRINGS(*input), &settings);
        cr_assert(!plain.nvcc && plain.arguments.count == 1, "%s", *input);
        cr_assert_str_eq(plain.cache, "from-settings");
    }
}

Test(toolkit, a_memo_with_any_byte_changed_or_cut_is_no_answer) {
    Buffer bytes = store_encode(7, STRINGS("a", "", "b c"));
    cr_assert_str_eq(text_join(store_decode(7, bytes.items, bytes.count), "|"), "a||b c");
    cr_assert_eq(store_decode(8, bytes.items, bytes.count).count, 0);
    for (size_t i = 0; i < bytes.count; i++) {
        cr_assert_eq(store_decode(7, bytes.items, i).count, 0);
        bytes.items[i] ^= 1;
        cr_assert_eq(store_decode(7, bytes.items, bytes.count).count, 0);
        bytes.items[i] ^= 1;
    }
}

Test(toolkit, a_memo_goes_to_the_ledger_when_there_is_no_home) {
    write_file("not-a-folder", "");
    Settings settings = {.state_dir = "not-a-folder", .ledger_dir = "ledger"};
    StoreKey memo = {"test", 1, 2};
    store_write(settings_store(&settings), memo, STRINGS("kept"));
    cr_assert_str_eq(text_join(store_read(settings_store(&settings), memo), ""), "kept");
}

Test(toolkit, msvc_banners_in_any_language) {
    Host host = host_read_msvc("Microsoft (R) C/C++-Optimierungscompiler Version 19.39.33523 für "
                               "x86\r\nCopyright (C) Microsoft Corporation.");
    cr_assert_str_eq(version_text(host.version), "19.39.33523");
    cr_assert_str_eq(host.target, "x86");
    host = host_read_msvc("用于 x64 的 Microsoft (R) C/C++ 优化编译器 19.44.35207 版");
    cr_assert(host.version.minor == 44 && text_equal(host.target, "x64"));
}

Test(toolkit, the_host_compiler_is_asked_once) {
    write_program("hosts/gcc", "#!/bin/sh\necho >> asked\nexec gcc \"$@\"\n");
    Settings settings = {.state_dir = "state"};
    Toolkit toolkit = toolkit_assume((Version){12, 8, 0});
    const char *version = text_trim(shell_ok("gcc -dumpfullversion").output);
    Strings ways = STRINGS("hosts/gcc", "hosts", NULL);
    env_set("NVCC_CCBIN", "hosts/gcc");
    for (size_t i = 0; i < 3; i++) {
        Host host = host_find(&settings, &toolkit, ways.items[i]);
        cr_assert_str_eq(host.path, "hosts/gcc");
        cr_assert(host.kind == HOST_GCC && host.glibc.major == 2);
        cr_assert_str_eq(version_text(host.version), version_text(version_read(version)));
        cr_assert(strings_contain(host.include_folders, "/usr/include"));
    }
    cr_assert_str_eq(read_file("asked"), "\n");
    toolkit.version.minor = 4;
    cr_assert_str_neq(host_find(&settings, &toolkit, NULL).path, "hosts/gcc");
    cr_assert_null(host_find(&settings, &toolkit, "no-such-compiler").path);
}

Test(toolkit, clang_is_not_taken_for_the_gcc_that_it_claims_to_be) {
    Host host = host_read_gnu("#define __GNUC__ 4\n#define __clang_major__ 14\n", "");
    cr_assert(host.kind == HOST_CLANG && host.version.major == 14);
}

Test(toolkit, cmake_values) {
    const char *cache = "#\nAB:PATH=no\nA:PATH=/x y\r\nB:FILEPATH=B-NOTFOUND\nC:STRING=\n";
    cr_assert_str_eq(cmake_tree_cache_value(cache, "A"), "/x y");
    cr_assert(!cmake_tree_cache_value(cache, "B") && !cmake_tree_cache_value(cache, "C"));
    cr_assert_str_eq(cmake_tree_script_value("set(AB \"no\")\nset(A \"/x\")", "A"), "/x");
}
