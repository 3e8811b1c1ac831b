// Shims that run inside one another, with the real nvcc.
#include "os/env.h"
#include "support/sandbox.h"

static void enter(void) {
    sandbox_enter();
    sandbox_name_state_folder();
    env_set("NVCC_SHIM_NVCC", real_nvcc("12.8"));
    env_set("NVCC_SHIM_JOBS", "1");
    write_file("m.cpp", "int f() { return 1; }\n");
}

TestSuite(nesting, .init = enter, .fini = sandbox_leave, .timeout = 120);

// A host compiler that first runs a command when it compiles. `bare` clears the environment.
static void write_wrapper(const char *command) {
    write_program("cxx", text_format("#!/bin/sh\n"
                                     "bare() { env -i PATH=/usr/bin:/bin \"SHIM=$SHIM\" "
                                     "$(env | grep ^NVCC_SHIM_) \"$@\"; }\n"
                                     "case \" $* \" in *' -c '*) %s || exit;; esac\n"
                                     "exec g++ \"$@\"\n",
                                     command));
}

Test(nesting, a_shim_inside_a_step_needs_no_variable_to_know_it) {
    write_wrapper("bare \"$SHIM\" -c m.cpp -o inner.o");
    shell_ok("timeout 50 \"$SHIM\" -ccbin \"$PWD/cxx\" -c m.cpp && rm inner.o");
    shell_ok("timeout 50 \"$SHIM\" -v -ccbin \"$PWD/cxx\" -c m.cpp && rm inner.o");
}

Test(nesting, a_host_compiler_that_leads_back_to_the_shim_is_stopped) {
    // Should the shim fail to stop it, the wrapper does.
    write_wrapper("echo >> calls; [ $(wc -l < calls) -lt 10 ] &&"
                  "bare \"$SHIM\" -ccbin \"$PWD/cxx\" -c m.cpp");
    Outcome outcome = shell("\"$SHIM\" -ccbin \"$PWD/cxx\" -c m.cpp");
    cr_assert_neq(outcome.code, 0);
    assert_contains(outcome.errors, "nvcc-shim keeps calling itself");
    cr_assert_str_eq(read_file("calls"), "\n\n\n\n");
}

Test(nesting, a_program_under_run_may_compile_through_ccache_and_a_wrapper) {
    env_set("CCACHE", text_format("%s/bin/ccache", provided("ccache")));
    write_wrapper("bare HOME=\"$HOME\" \"$SHIM\" -c m.cpp -o inner.o");
    write_program("build", "#!/bin/sh\nexport NVCC_SHIM_LAUNCHER=$CCACHE\n"
                           "\"$SHIM\" -ccbin \"$PWD/cxx\" -c m.cpp\n");
    write_file("main.cpp", "#include <cstdlib>\nint main() { return !!system(\"./build\"); }\n");
    shell_ok("timeout 100 \"$SHIM\" -cudart none --run main.cpp && rm inner.o m.o");
}

Test(nesting, a_shim_under_sccaches_server_does_not_wait_for_the_client) {
    env_set("NVCC_SHIM_LAUNCHER", text_format("%s/bin/sccache", provided("sccache")));
    env_set("SCCACHE_SERVER_UDS", text_format("%s/socket", env_working_folder()));
    write_file("k.cu", "__global__ void k() {}\n");
    write_wrapper("bare NVCC_SHIM_LAUNCHER=none \"$SHIM\" -c m.cpp -o inner.o");
    shell_ok("\"$NVCC_SHIM_LAUNCHER\" --start-server;"
             "trap '\"$NVCC_SHIM_LAUNCHER\" --stop-server' EXIT;"
             "timeout 50 \"$SHIM\" -ccbin \"$PWD/cxx\" -c k.cu -o k.o && rm inner.o");
}
