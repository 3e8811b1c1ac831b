// CMake build trees: their toolkit, mixed toolkits, changed settings and the helper.
#include "os/env.h"
#include "os/file.h"
#include "support/sandbox.h"

static void enter(void) {
    sandbox_enter();
    env_set("PATH",
            text_format("%s/bin:%s/bin:/usr/bin:/bin", provided("cmake-4.4"), provided("ninja")));
    env_set("CUDAARCHS", "80-virtual");
    write_file("my project/a.cu", "#ifndef VALUE\n#define VALUE 0\n#endif\n#define TEXT(x) #x\n"
                                  "#define OF(x) TEXT(x)\nconst char *mark = \"mark \" "
                                  "OF(__CUDACC_VER_MINOR__) \" \" OF(VALUE);\n");
}

TestSuite(trees, .init = enter, .fini = sandbox_leave);

static void write_project(const char *lines) {
    write_file("my project/CMakeLists.txt",
               text_format("cmake_minimum_required(VERSION 3.18)\nproject(p CXX)\n%s\n"
                           "add_library(a STATIC a.cu)\n",
                           lines));
}

static void assert_builds(const char *variables, const char *mark) {
    shell_ok("%s cmake --build 'my project/b'", variables);
    cr_assert_str_eq(shell_ok("strings 'my project/b/liba.a' | grep '^mark '").output,
                     text_format("mark %s\n", mark));
}

Test(trees, a_tree_keeps_its_toolkit_and_refuses_another) {
    write_project("enable_language(CUDA)");
    shell_ok("CUDA_HOME='%s' CUDACXX=\"$SHIM\" cmake -G Ninja -S 'my project' -B 'my project/b'",
             provided("cuda-12.6"));
    env_set("CUDA_HOME", provided("cuda-12.8"));
    const char *other = "NVCC_SHIM_NVCC=\"$CUDA_HOME\"";
    Outcome refused = shell("%s cmake --build 'my project/b'", other);
    cr_assert_neq(refused.code, 0);
    assert_contains(refused.output, "was configured with CUDA 12.6");
    shell_ok("chmod o+w 'my project'/b/CMakeFiles/*/CMakeCUDACompiler.cmake");
    assert_contains(shell("cmake --build 'my project/b'").output, "because others can write");
    shell_ok("chmod o-w,g+w 'my project'/b/CMakeFiles/*/CMakeCUDACompiler.cmake");
    assert_builds("", "6 0");

    // A compile of the user's own is only warned, and CMake's question about another tree is not
    // answered from this one.
    assert_contains(shell_ok("cd 'my project/b' && %s \"$SHIM\" -ptx ../a.cu", other).errors,
                    "warning: ");
    assert_contains(shell("cd 'my project/b' && \"$SHIM\" -v __cmake_determine_cuda").errors,
                    "cuda-12.8/bin");
    assert_contains(shell_ok("cd 'my project/b' && \"$SHIM\" --explain -c ../a.cu").output,
                    "the CMake build tree");
    shell_ok("touch 'my project/a.cu'");
    assert_builds(text_format("%s NVCC_SHIM_DISABLE=mixed-toolkits", other), "8 0");
}

Test(trees, a_runtime_from_another_toolkit_is_refused) {
    write_project("find_package(CUDAToolkit REQUIRED)\nenable_language(CUDA)");
    env_set("CUDA_HOME", provided("cuda-12.8"));
    shell_ok("CUDACXX=\"$SHIM\" cmake -G Ninja -S 'my project' -B 'my project/b' "
             "-DCUDAToolkit_ROOT='%s'",
             provided("cuda-13.2"));
    Outcome refused = shell("cmake --build 'my project/b'");
    cr_assert_neq(refused.code, 0);
    assert_contains(refused.output, "find_package found the runtime of CUDA 13.2");
}

Test(trees, exec_gives_one_toolkit_to_compiler_and_find_package) {
    write_project("find_package(CUDAToolkit REQUIRED)\nenable_language(CUDA)\n"
                  "message(\"runtime ${CUDAToolkit_VERSION} ${CUDA_cudart_static_LIBRARY}\")");
    env_set("PATH", text_format("%s/bin:%s", provided("cuda-13.2"), env_get("PATH")));
    Outcome configured = shell_ok("CUDA_HOME='%s' \"$SHIM\" --exec cmake -G Ninja -S 'my project' "
                                  "-B 'my project/b'",
                                  provided("cuda-12.8"));
    assert_contains(configured.errors, "runtime 12.8");
    assert_lacks(configured.errors, "overlay-");
    write_file("my project/nvcc-shim.ini", "[rule value]\nadd = -DVALUE=1\n");
    assert_builds("", "8 1");
}

static void follow_settings(const char *generator) {
    write_project("enable_language(CUDA)");
    write_file("my project/nvcc-shim.ini", "[shim]\njobs = 2\n");
    shell_ok("cmake -G '%s' -S 'my project' -B 'my project/b' -DCMAKE_CUDA_COMPILER='%s' "
             "-DCMAKE_PROJECT_INCLUDE='%s/config/nvcc-shim.cmake' -DNVCC_SHIM_EXECUTABLE=\"$SHIM\"",
             generator, real_nvcc("12.6"), SOURCE_FOLDER);
    assert_builds("", "6 0");
    assert_lacks(shell_ok("cmake --build 'my project/b'").output, "Building CUDA");
    write_file("my project/nvcc-shim.ini", "[rule value]\nadd = -DVALUE=2\n");
    assert_builds("", "6 2");
    file_remove("my project/nvcc-shim.ini");
    assert_builds("", "6 0");
}

Test(trees, a_changed_setting_rebuilds_with_ninja) {
    follow_settings("Ninja");
    Outcome outcome = shell_ok("CUDA_HOME='%s' \"$SHIM\" --exec cmake --build 'my project/b'",
                               provided("cuda-12.6"));
    assert_contains(outcome.errors, "CMake keeps that");
}

Test(trees, a_changed_setting_rebuilds_with_make) {
    follow_settings("Unix Makefiles");
}

Test(trees, the_helper_puts_the_shim_where_it_belongs) {
    write_file("show.cmake", text_format("include(\"%s/config/nvcc-shim.cmake\")\n"
                                         "include(\"%s/config/nvcc-shim.cmake\")\n"
                                         "message(\"[${CMAKE_CUDA_COMPILER_LAUNCHER}]\")\n",
                                         SOURCE_FOLDER, SOURCE_FOLDER));
    static const char *const cases[][2] = {
        {"-DCMAKE_CUDA_COMPILER_LAUNCHER=/x/ccache", "[/s;/x/ccache]"},
        {"-DCMAKE_CUDA_COMPILER_LAUNCHER=time", "[time;/s]"},
        {"-DUSE_NVCC_SHIM=OFF", "[]"},
        {"-DCMAKE_CUDA_COMPILER_ID=Clang", "[]"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(
            shell_ok("cmake -DNVCC_SHIM_EXECUTABLE=/s %s -P show.cmake", cases[i][0]).errors,
            cases[i][1]);
}
