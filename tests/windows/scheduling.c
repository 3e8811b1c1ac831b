// Several shims under one budget, with the stand-in nvcc.
#include <stdlib.h>

#include "base/env.h"
#include "base/file.h"
#include "windows/wine.h"

TestSuite(scheduling, .init = wine_enter, .fini = wine_leave);

// Builds six files at once, of 150 MB each. Returns the most that ran together.
static int build_in_parallel(void) {
    file_remove("journal");
    shell_ok("for n in 1 2 3 4 5 6; do cp a.cu $n.cu; "
             "shim -c $n.cu -DMARK=+ -DTAKE=150 -DSLEEP=700 -DMARK=- & pids=\"$pids $!\"; done; "
             "for pid in $pids; do wait $pid || exit; done");
    int now = 0;
    int most = 0;
    for (const char *c = read_file("journal"); *c; c++) {
        now += (*c == '+') - (*c == '-');
        most = now > most ? now : most;
    }
    return most;
}

Test(scheduling, parallel_shims_share_one_memory_budget) {
    env_set("NVCC_SHIM_JOBS", "6");
    env_set("NVCC_SHIM_MEMORY", "420M");
    build_in_parallel(); // learns what the files take
    cr_assert_eq(build_in_parallel(), 2);
    env_set("NVCC_SHIM_MEMORY", "4G");
    cr_assert_gt(build_in_parallel(), 2);
}

Test(scheduling, parallel_shims_share_the_cores) {
    env_set("NVCC_SHIM_JOBS", "1");
    cr_assert_eq(build_in_parallel(), 1);
}

Test(scheduling, a_killed_shim_frees_its_seat) {
    env_set("NVCC_SHIM_JOBS", "1");
    shell_ok("shim -c a.cu -DMARK=first -DAWAIT=never >first.log 2>&1 & echo $! >first.pid");
    await(file_is_regular("journal"));
    shell_ok("cp a.cu b.cu; shim -c b.cu -DMARK=second >second.log 2>&1 &");
    await(strstr(shell_ok("shim --status").output, "b.cu"));
    cr_assert_str_eq(read_file("journal"), "first\n");

    shell_ok("kill -KILL $(cat first.pid)");
    await(text_equal(read_file("journal"), "first\nsecond\n"));
}

Test(scheduling, descendants_are_measured_but_not_the_pdb_server) {
    env_set("NVCC_SHIM_LOG", windows_path("log"));
    shell_ok("shim -c a.cu -DSTART=mspdbsrv -DSTART=cicc -DSLEEP=1500");
    const char *peak = strstr(read_file("log"), "\"peak_mb\":");
    cr_assert(peak);
    long megabytes = strtol(peak + strlen("\"peak_mb\":"), NULL, 10);
    cr_assert(megabytes >= 100 && megabytes < 200, "%ld MB", megabytes);
}

Test(scheduling, a_compile_that_ran_out_of_memory_beside_another_is_run_again) {
    env_set("NVCC_SHIM_JOBS", "2");
    Strings faults = STRINGS("-DEXIT=0xC0000017", "-DEXIT=0xC000012D",
                             "'-DSAY=a.cu(1): catastrophic error : out of memory' -DEXIT=1",
                             "'-DSAY=ptxas fatal   : Memory allocation failure' -DEXIT=1");
    VEC_EACH (fault, &faults) {
        shell_ok("rm -f journal failed; cp a.cu b.cu; "
                 "shim -c b.cu -DMARK=up -DAWAIT=failed -DSLEEP=500 >b.log 2>&1 &");
        await(file_is_regular("journal"));
        Outcome outcome = shell_ok("shim -c a.cu -DMARK=try -DUNLESS=failed %s", *fault);
        cr_assert_eq(count_in(read_file("journal"), "try"), 2, "%s", *fault);
        assert_lacks(outcome.errors, "memory");
    }
}

Test(scheduling, a_compile_that_is_too_large_alone_is_explained) {
    Outcome outcome = shell("shim -c a.cu '-DSAY=catastrophic error : out of memory' -DEXIT=1");
    cr_assert_eq(outcome.code, 1);
    assert_contains(outcome.errors, "a lower -j will not help");
}
