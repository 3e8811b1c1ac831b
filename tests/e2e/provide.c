// scripts/provide, with stand-ins for the installers, so that they can be missing, slow or broken.
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "support/sandbox.h"

#define PROVIDE "PATH=\"$PWD/bin\" '" SOURCE_FOLDER "/scripts/provide'"

// Makes the folder that follows -p, then runs $AFTERWARDS.
static const char CONDA[] = "#!/bin/sh\n"
                            "echo \"$*\" >>calls\n"
                            "while [ \"$1\" != -p ]; do shift; done\n"
                            "mkdir \"$2\" && echo >\"$2/tool\" && eval \"$AFTERWARDS\"\n";

static void enter(void) {
    sandbox_enter();
    env_set("SHIM_DEPS", path_join(env_working_folder(), "my deps"));
    shell_ok("mkdir bin && for tool in flock mkdir mv rm sleep; do "
             "ln -s \"$(command -v $tool)\" bin; done");
}

TestSuite(provide, .init = enter, .fini = sandbox_leave);

static size_t count_calls(void) {
    return text_split(read_file("calls"), "\n").count;
}

Test(provide, fetches_once_for_many_callers) {
    write_program("bin/micromamba", CONDA);
    env_set("AFTERWARDS", "sleep 0.3");
    shell_ok("for i in 1 2 3 4; do (%s ninja && test -f 'my deps/ninja/tool' && echo whole) & "
             "done >results; wait; %s ninja",
             PROVIDE, PROVIDE);
    cr_assert_str_eq(read_file("results"), "whole\nwhole\nwhole\nwhole\n");
    cr_assert_eq(count_calls(), 1);
}

Test(provide, a_broken_fetch_does_not_count) {
    write_program("bin/micromamba", CONDA);
    static const char *const faults[] = {"exit 1", "kill -KILL $PPID"};
    for (size_t i = 0; i < 2; i++) {
        env_set("AFTERWARDS", faults[i]);
        cr_assert_neq(shell("%s cuda-12.8", PROVIDE).code, 0);
        cr_assert_not(file_is_folder("my deps/cuda-12.8"));
    }
    env_set("AFTERWARDS", "");
    shell_ok("%s cuda-12.8", PROVIDE);
    cr_assert(file_is_regular("my deps/cuda-12.8/tool"));
    cr_assert_eq(count_calls(), 3);
}

Test(provide, takes_any_conda_or_asks_for_one) {
    Outcome without = shell("%s ccache", PROVIDE);
    cr_assert_eq(without.code, 1);
    assert_contains(without.errors, "install micromamba, mamba or conda");
    write_program("bin/conda", CONDA);
    shell_ok("%s ccache", PROVIDE);
    assert_contains(read_file("calls"), "-c conda-forge ccache");
}

Test(provide, only_root_installs_packages) {
    assert_contains(shell("%s zsh", PROVIDE).errors, "equivalents of Debian's zsh");

    write_program("bin/apt-get", "#!/bin/sh\necho \"$*\" >>calls\n");
    write_program("bin/git", "");
    write_program("bin/id", "#!/bin/sh\necho 1000\n");
    Outcome refused = shell("%s zsh git fish zsh", PROVIDE);
    cr_assert_eq(refused.code, 1);
    assert_contains(refused.errors, "'sudo apt-get install zsh fish'");
    cr_assert_not(file_is_regular("calls"));

    write_program("bin/id", "#!/bin/sh\necho 0\n");
    shell_ok("%s zsh git fish", PROVIDE);
    assert_contains(read_file("calls"), " install zsh fish\n");
}

Test(provide, an_unknown_name_stops_everything) {
    write_program("bin/micromamba", CONDA);
    Outcome refused = shell("%s ninja nijna", PROVIDE);
    cr_assert_eq(refused.code, 1);
    assert_contains(refused.errors, "'nijna'");
    cr_assert_not(file_is_regular("calls"));
}
