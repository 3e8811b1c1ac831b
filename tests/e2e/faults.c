// Broken state, and shims that are killed or stopped, with a stand-in nvcc.
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/hash.h"
#include "os/child.h"
#include "os/env.h"
#include "os/file.h"
#include "os/linux/internal.h"
#include "support/stand_in_nvcc.h"

#define EACH_STATE_FILE "for f in $(find state -type f); do "

static void enter(void) {
    // In the background or under nohup these come ignored, and the shim would inherit that.
    signal(SIGINT, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
    stand_in_nvcc_enter();
    write_file("k.cu", "peak=5 seconds=0.1");
    write_file("slow.cu", "peak=5 seconds=600");
    env_set("NVCC_SHIM_JOBS", "1");
}

TestSuite(faults, .init = enter, .fini = sandbox_leave, .timeout = 120);

static void assert_compiles_silently(const char *before) {
    Outcome outcome = shell_ok("rm -f k.o; %s \"$SHIM\" -c k.cu", before);
    cr_assert_str_empty(outcome.errors, "after `%s`: %s", before, outcome.errors);
    cr_assert_str_eq(read_file("k.o"), "object of k.cu\n");
}

Test(faults, damaged_state_never_stops_a_compile) {
    static const char *const damage[] = {": > $f",
                                         "truncate -s 37 $f",
                                         "head -c 300000 /dev/urandom > $f",
                                         "tr '\\0' '\\377' < /dev/zero | head -c 300000 > $f",
                                         "cp $f ${f%-1*}-2; echo version 99 > $f",
                                         "rm $f; mkfifo $f",
                                         "rm $f; mkdir $f"};
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        assert_compiles_silently("rm -rf state;");
        assert_compiles_silently(text_format(EACH_STATE_FILE "%s; done;", damage[i]));
        shell_ok("\"$SHIM\" --status && \"$SHIM\" --report");
    }
}

Test(faults, state_that_cannot_be_made_never_stops_a_compile) {
    assert_compiles_silently("NVCC_SHIM_STATE_DIR=/proc/none");
    assert_compiles_silently("NVCC_SHIM_STATE_DIR=$PWD/k.cu");
}

Test(faults, a_log_gets_its_folder_or_else_a_warning) {
    assert_compiles_silently("NVCC_SHIM_LOG=$PWD/new/log");
    assert_contains(read_file("new/log"), "k.cu");
    assert_contains(shell_ok("NVCC_SHIM_LOG=/proc/none/log \"$SHIM\" -c k.cu").errors,
                    "cannot write the log");
    assert_contains(shell_ok("NVCC_SHIM_LOG=/dev/full \"$SHIM\" -c k.cu").errors,
                    "cannot write the log");
}

Test(faults, a_limit_on_file_size_never_stops_a_compile) {
    if (text_ends_with(BUILD_FOLDER, "/coverage"))
        cr_skip_test("the limit would cut the files that hold the line counts");
    shell_ok("ulimit -f 2; \"$SHIM\" -c k.cu");
    cr_assert_str_eq(read_file("k.o"), "object of k.cu\n");
}

Test(faults, a_full_or_read_only_disk_never_stops_a_compile) {
    if (shell("unshare -m true").code)
        cr_skip_test("only root can mount a small file system");
    write_program("on",
                  "#!/bin/sh\nmkdir -p state; mount -t tmpfs -o size=256k none state || exit\n"
                  "[ $1 = cold ] || \"$SHIM\" -c k.cu\n"
                  "cat /dev/zero > state/filler 2> /dev/null\n"
                  "[ $2 = full ] || mount -o remount,ro state\nshift 2; exec \"$@\"\n");
    assert_compiles_silently("unshare -m ./on cold full");
    assert_compiles_silently("unshare -m ./on warm full");
    assert_compiles_silently("unshare -m ./on warm read-only");
}

Test(faults, a_file_system_without_locks_never_stops_a_compile) {
    assert_contains(shell_ok("'%s' \"$SHIM\" -c k.cu", TEST_TOOL("without_locks")).errors,
                    "not scheduled");
    cr_assert_eq(shell("cat state/*/ledger-* | grep -c k.cu").code, 1, "it is not in the ledger");
}

Test(faults, state_that_is_deleted_or_damaged_in_mid_build) {
    for (int i = 0; i < 12; i++)
        write_file(text_format("f%d.cu", i), "peak=5 seconds=0.15");
    Outcome build =
        shell_ok(SHELL_HELPERS
                 "ls f*.cu | xargs -P0 -n1 \"$SHIM\" -c & until_true 'started f';" EACH_STATE_FILE
                 "head -c 20000 /dev/urandom > $f; done; sleep 0.3;" EACH_STATE_FILE
                 ": > $f; done; sleep 0.3; rm -rf state 2> /dev/null; wait $!");
    cr_assert_str_empty(build.errors);
    cr_assert_str_eq(shell_ok("cat f*.o | grep -c '^object of f'").output, "12\n");
}

Test(faults, a_shim_in_another_pid_namespace_is_still_counted) {
    if (shell("unshare -pf --mount-proc true").code)
        cr_skip_test("only root can make namespaces");
    write_file("k.cu", "peak=5 seconds=1.5");
    shell_ok("unshare -pf --mount-proc \"$SHIM\" -c k.cu -o a.o &"
             "unshare -pf --mount-proc \"$SHIM\" -c k.cu -o b.o && wait $!");
    cr_assert_eq(most_at_once(), 1);
    assert_compiles_silently("");
}

static Child start(const char *source) {
    Child child;
    Launch launch = {STRINGS(SHIM, "-c", source), true, CAPTURE, .errors = CAPTURE};
    cr_assert_eq(os_spawn(&launch, &child), 0);
    return child;
}

Test(faults, a_signal_to_the_shim_leaves_no_step_object_or_ledger_entry) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGKILL};
    for (size_t i = 0; i < 2 * COUNT_OF(signals); i++) {
        if (i == COUNT_OF(signals)) {
            shell_ok("rm -r state");
            env_set("STAND_IN_NO_PREFIX", "1");
        }
        int number = signals[i % COUNT_OF(signals)];
        Child shim = start("slow.cu");
        shell_ok(SHELL_HELPERS "until_true '[ -s slow.o ]'; sleep 0.1");
        kill(shim.pid, number);
        cr_assert_eq(os_wait(&shim, NULL, 30000), WAIT_ENDED);
        cr_assert_eq(shim.ending.signal, number);
        assert_no_process_is_left();
        cr_assert_not(file_is_regular("slow.o"), "a partial object after signal %d", number);
        assert_compiles_silently("");
    }
}

Test(faults, a_suspended_build_blocks_nobody_and_goes_on_afterwards) {
    write_file("paused.cu", "peak=5 seconds=1");
    Child running = start("paused.cu");
    shell_ok(SHELL_HELPERS "until_true 'started paused.cu'");
    tree_signal(running.pid, SIGSTOP);
    assert_compiles_silently("timeout 30");
    tree_signal(running.pid, SIGCONT);
    cr_assert(os_wait(&running, NULL, 30000) == WAIT_ENDED && ending_is_success(running.ending));
}

Test(faults, a_paused_process_goes_on_when_the_one_that_paused_it_is_killed) {
    Child work;
    Launch launch = {.argv =
                         STRINGS("sh", "-c", "sh -c 'touch started; sleep 0.5; touch done'; :")};
    cr_assert_eq(os_spawn(&launch, &work), 0);
    shell_ok(SHELL_HELPERS "until_true '[ -e started ]'");
    if (fork() == 0) {
        os_pause(&work, true);
        raise(SIGKILL);
    }
    cr_assert_eq(os_wait(&work, NULL, 30000), WAIT_ENDED);
    cr_assert(file_is_regular("done"));
}

// The copy asks for a file that no kernel has.
Test(faults, grandchildren_are_seen_on_a_kernel_that_lists_no_children) {
    shell_ok(
        "LC_ALL=C sed 's#/children\\x00#/childreX\\x00#' \"$SHIM\" > blind && chmod +x blind && "
        "! cmp -s blind \"$SHIM\" && mv bin/cicc cicc");
    write_program("bin/cicc", "#!/bin/sh\n./cicc \"$@\"\nexit\n");
    write_file("big.cu", "peak=3000 seconds=120");
    shell_ok(SHELL_HELPERS "./blind -c big.cu & until_true 'listed \"holding [1-9][0-9]* MB\"'; "
                           "seen=$?; kill $!; wait; exit $seen");
    assert_no_process_is_left();
}

Test(faults, ignored_signals_and_open_descriptors_reach_nvcc_and_its_steps) {
    write_program("bin/cicc",
                  "#!/bin/sh\ngrep -E '^Sig(Ign|Blk)' /proc/self/status; ls /proc/$$/fd\n"
                  "echo token >&7\n");
    const char *with = "trap '' HUP INT PIPE; exec 7> tokens;";
    cr_assert_str_eq(shell_ok("%s \"$SHIM\" -c k.cu", with).output,
                     shell_ok("%s bin/nvcc -c k.cu", with).output);
}

Test(faults, a_shim_inside_a_step_does_not_wait_for_its_own_core) {
    shell_ok("cp -r bin inner");
    write_program("bin/cicc", "#!/bin/sh\nexec \"$SHIM\" \"$PWD/inner/nvcc\" -c k.cu\n");
    assert_compiles_silently("timeout 30");
}

Test(faults, the_shims_own_path_stays_text_in_the_prefix) {
    shell_ok("d='a b,\"$(touch run)`touch run`'\\''x'; mkdir \"$d\"; cp \"$SHIM\" \"$d/shim\";"
             "NVCC_SHIM_LOG=$PWD/log \"$d/shim\" -c k.cu");
    assert_contains(read_file("log"), "cicc compute_52");
    cr_assert_not(file_is_regular("run"));
}

enum { BUILDERS = 8 };

// An object is whole when the shim says so, and otherwise whole or absent.
static void check_object(int builder, const char *exit_code) {
    const char *path = text_format("%d.o", builder);
    Buffer object = {0};
    if (file_read(path, SIZE_MAX, &object) == 0 || text_equal(exit_code, "0\n"))
        cr_assert_str_eq(buffer_text(object), text_format("object of %d.cu\n", builder),
                         "\"%s\" after exit code %s", buffer_text(object), exit_code);
    file_remove(path);
}

Test(faults, random_kills_leave_no_hang_entry_orphan_or_wrong_object, .timeout = 600) {
    int kills = env_get("SHIM_TEST_ALL") ? 1000 : 150;
    env_set("NVCC_SHIM_JOBS", "4");
    env_set("STAND_IN_TRACE", NULL);
    assert_compiles_silently("");
    // Each build has a shell of its own, which ends only when all that holds its output has.
    Child builders[BUILDERS] = {0};
    bool struck[BUILDERS] = {0};
    uint64_t random = 2027;
    for (int running = 0; kills > 0 || running;) {
        for (int i = 0; i < BUILDERS; i++) {
            if (builders[i].pid && os_wait(&builders[i], NULL, 2) == WAIT_ENDED) {
                check_object(i, buffer_text(builders[i].output));
                builders[i].pid = 0;
                running--;
            }
            if (!builders[i].pid && kills > 0) {
                write_file(text_format("%d.cu", i), "peak=5 seconds=0.08");
                const char *line = text_format("{ \"$SHIM\" -c %d.cu; echo $?; } | cat", i);
                Launch launch = {STRINGS("/bin/sh", "-c", line), true, CAPTURE, .errors = CAPTURE};
                cr_assert_eq(os_spawn(&launch, &builders[i]), 0);
                struck[i] = false;
                running++;
            }
        }
        random = hash_number(random, 0);
        Child *target = &builders[random % BUILDERS];
        if (kills <= 0 || !target->pid)
            continue;
        // The shell, its subshell and cat come first; then the shim, nvcc and the watchdog.
        Pids family = tree_of(target->pid);
        if (family.count < 6)
            continue;
        size_t victim = 3 + (random >> 8) % (family.count - 3);
        // Killing the shim and its watchdog together would leave nobody to clean up.
        if (victim < 6 && struck[target - builders])
            continue;
        struck[target - builders] |= victim < 6;
        kills -= kill(family.items[victim], SIGKILL) == 0;
    }
    assert_no_process_is_left();
    shell_ok(SHELL_HELPERS "until_true 'listed \"0 running and holding 0 MB, 0 waiting\"'");
}
