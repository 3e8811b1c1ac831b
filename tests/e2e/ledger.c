// Where shims meet when the usual place is of no use, with a stand-in nvcc.
#include <unistd.h>

#include "base/arena.h"
#include "os/env.h"
#include "os/file.h"
#include "support/stand_in_nvcc.h"

static void enter(void) {
    stand_in_nvcc_enter();
    for (int i = 0; i < 3; i++)
        write_file(text_format("%d.cu", i), "peak=5 seconds=0.2");
    env_set("NVCC_SHIM_JOBS", "1");
}

TestSuite(ledger, .init = enter, .fini = sandbox_leave, .timeout = 120);

// Runs a script in which every folder that a ledger can fall back to is the test's own.
static Outcome with_own_folders(const char *script) {
    if (shell("unshare -m true").code)
        cr_skip_test("only root can mount");
    write_file("script", text_format("set -e; mkdir -p /tmp/nvcc-shim-0\n"
                                     "for f in /tmp/nvcc-shim-0 /dev/shm /var/tmp; do\n"
                                     "    mount -t tmpfs -o size=1m,mode=700 none $f\ndone\n%s",
                                     script));
    return shell_ok("rm -f trace; unshare -m sh script");
}

Test(ledger, a_folder_that_was_opened_to_a_group_keeps_its_ledger_and_history) {
    shell_ok("\"$SHIM\" -c 0.cu && chmod -R g+ws state");
    cr_assert_str_empty(shell_ok(BUILD_ALL).errors);
    cr_assert_eq(most_at_once(), 1);
    assert_contains(shell_ok("\"$SHIM\" --explain -c 0.cu").output, "measured last time");
    assert_contains(shell_ok("\"$SHIM\" --report").output, "2.cu");
}

Test(ledger, all_shims_fall_back_to_the_same_place) {
    static const char *const troubles[] = {
        "export NVCC_SHIM_STATE_DIR=$PWD/0.cu/x",
        "unset NVCC_SHIM_STATE_DIR; chown 41001 /tmp/nvcc-shim-0",
        "unset NVCC_SHIM_STATE_DIR; mount -o remount,ro /tmp/nvcc-shim-0",
        "unset NVCC_SHIM_STATE_DIR; cat /dev/zero > /tmp/nvcc-shim-0/full 2> /dev/null || :",
    };
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        Outcome build = with_own_folders(text_format(
            SHELL_HELPERS "%s\nmkdir -p other; TMPDIR=$PWD/other HOME=$PWD/other \"$SHIM\" -c 0.cu"
                          " -o other/0.o & " BUILD_ALL "; wait $!\n"
                          "echo until=go > held.txt; cp held.txt other/held.cu; rm -f go\n"
                          "\"$SHIM\" -c other/held.cu & trap 'touch go; wait' EXIT\n"
                          "until_true 'listed \"held.cu runs\"'",
            troubles[i]));
        cr_assert_str_empty(build.errors, "%s: %s", troubles[i], build.errors);
        cr_assert_eq(most_at_once(), 1, "%s", troubles[i]);
    }
}

static Outcome make_without_locks(const char *recipe) {
    write_file("Makefile", text_format("all: 0 1 2\n0 1 2:; @%s\n", recipe));
    return with_own_folders(text_format("'%s' make -j3", TEST_TOOL("without_locks")));
}

Test(ledger, each_build_is_told_once_that_there_is_none) {
    for (int builds = 0; builds < 2; builds++) {
        Outcome build = make_without_locks("\"$$SHIM\" -c $@.cu");
        cr_assert_str_empty(build.output);
        assert_contains(build.errors, "compiles are not scheduled");
        cr_assert_eq(text_split(build.errors, "\n").count, 1, "%s", build.errors);
    }
}

Test(ledger, neither_a_probe_nor_ccaches_store_gets_that_warning) {
    write_file("CMakeCUDACompilerId.cu", "peak=5 seconds=0.05");
    cr_assert_str_empty(make_without_locks("\"$$SHIM\" -c CMakeCUDACompilerId.cu").errors);
    Outcome build = make_without_locks("UNCACHED_ERR_FD=7 \"$$SHIM\" -c $@.cu 7>> uncached");
    cr_assert_str_empty(build.errors);
    assert_contains(read_file("uncached"), "compiles are not scheduled");
}

Test(ledger, shims_in_different_time_namespaces_count_each_other) {
    if (shell("unshare -fT true").code)
        cr_skip_test("only root can make namespaces");
    write_file("first.cu", "until=go");
    shell_ok(SHELL_HELPERS "unshare -fT --monotonic 100000 \"$SHIM\" -c first.cu &"
                           "trap 'touch go; wait' EXIT; until_true 'started first.cu';"
                           "\"$SHIM\" -c 0.cu & until_true 'started 0.cu || listed \"1 waiting\"'");
    cr_assert_eq(most_at_once(), 1);
}

Test(ledger, status_writes_nothing) {
    shell_ok("\"$SHIM\" --status");
    cr_assert_not(file_is_folder("state"));
}

Test(ledger, root_leaves_another_users_home_to_that_user) {
    if (geteuid() != 0)
        cr_skip_test("only root can give a folder away");
    with_own_folders("mkdir guest; chown 41001 guest; unset NVCC_SHIM_STATE_DIR\n"
                     "export HOME=$PWD/guest; \"$SHIM\" -c 0.cu\n"
                     "\"$SHIM\" --explain -c 0.cu | grep -q 'measured last time'");
    cr_assert_eq(folder_list("guest").count, 0);
    shell_ok("NVCC_SHIM_STATE_DIR=$PWD/guest/.cache/shim \"$SHIM\" -c 0.cu");
    cr_assert_str_eq(shell_ok("stat -c %%u guest/.cache guest/.cache/shim").output,
                     "41001\n41001\n");
}
