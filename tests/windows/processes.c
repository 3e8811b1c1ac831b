// What passes through the shim between a build and nvcc.exe.
#include "os/file.h"
#include "windows/wine.h"

TestSuite(processes, .init = wine_enter, .fini = wine_leave);

Test(processes, arguments_arrive_as_they_were_given) {
    Strings arguments = STRINGS("-DA=a b", "-DB=\"quoted text\"", "-DC=\\\"x\\\"", "-DD=é日本😀",
                                "-DE=%PATH%^&|<>", "-DF=*.cu", "-DG=tab\there", "-IC:\\a b\\",
                                "-I\\\\server\\share\\x y\\\\", "-DH=\"\"");
    Outcome outcome = shell_ok("shim -c a.cu '%s'", text_join(arguments, "' '"));
    assert_contains(outcome.output, text_format("[%s]\n", text_join(arguments, "]\n[")));
    assert_contains(shell_ok("NVCC_SHIM_DISABLE=all shim -c a.cu ''").output, "[a.cu]\n[]\n");
}

Test(processes, exit_codes_keep_all_32_bits) {
    Strings codes = STRINGS("0x2", "0x100", "0xC0000005", "0xC0000409");
    Strings phases = STRINGS("-c", "--dryrun");
    VEC_EACH (code, &codes) {
        VEC_EACH (phase, &phases) {
            shell("start \"$SHIM\" %s a.cu -DEXIT=%s", *phase, *code);
            cr_assert_str_eq(read_file("exit-code"), *code, "%s", *phase);
        }
    }
}

Test(processes, streams_are_binary_and_complete) {
    Outcome outcome = shell_ok("printf 'a\\r\\nb\\032c\\n' | shim -x cu -c - -DECHO -DSAY=said");
    cr_assert(text_ends_with(outcome.output, "]\na\r\nb\032c\n"), "%s", outcome.output);
    cr_assert_str_eq(outcome.errors, "said\r\n");

    outcome = shell_ok("shim -c a.cu -DFLOOD=600");
    cr_assert_eq(count_in(outcome.output, " flood\n"), 600);
    cr_assert_eq(count_in(outcome.errors, " flood\n"), 600);
}

Test(processes, a_console_shows_unicode) {
    // script gives the shim a terminal, which Wine makes a console of.
    const char *screen =
        shell("NVCC_SHIM_NVCC='Z:/é日本' script -qc 'shim -c a.cu' /dev/null").output;
    assert_contains(screen, "é日本");
}

Test(processes, ctrl_c_ends_the_compile_and_spares_the_pdb_server) {
    // Typed at a terminal, it reaches every program there. The stand-in takes no notice.
    shell("(until [ -e journal ]; do sleep 0.1; done; printf '\\003'; "
          "until [ -e exit-code ]; do sleep 0.1; done) | script -qc "
          "'start \"$SHIM\" -c a.cu -DSTART=mspdbsrv -DSTART=cicc -DMARK=up -DAWAIT=never' "
          "/dev/null");
    cr_assert_str_eq(read_file("exit-code"), "0xC000013A");
    await(!running("nvcc.exe") && !running("cicc.exe"));
    cr_assert(running("mspdbsrv.exe"));
}

Test(processes, a_killed_shim_takes_its_compile_along_but_not_the_pdb_server) {
    shell_ok("shim -c a.cu -DSTART=mspdbsrv -DSTART=cicc -DMARK=up -DAWAIT=never >log 2>&1 & "
             "echo $! >pid");
    await(file_is_regular("journal"));
    cr_assert(running("nvcc.exe") && running("cicc.exe"));
    shell_ok("kill -KILL $(cat pid)");
    await(!running("nvcc.exe") && !running("cicc.exe") && !running("nvcc-shim.exe"));
    cr_assert(running("mspdbsrv.exe"));
}

Test(processes, a_finished_compile_leaves_the_pdb_server_running) {
    shell_ok("shim -c a.cu -DSTART=mspdbsrv");
    await(!running("nvcc-shim.exe"));
    cr_assert(running("mspdbsrv.exe"));
}

Test(processes, a_batch_file_gets_its_arguments_as_text) {
    write_file("build.bat", "@cuda\\bin\\nvcc.exe %*\r\n");
    assert_contains(shell_ok("start ./build 'a b' 'x&y' '(z)'").output, "[a b]\n[x&y]\n[(z)]\n");
    assert_contains(shell("start ./build.bat '%%PATH%%'").errors, "invalid argument");
    assert_contains(shell("start ./build.bat %09000d", 0).errors, "too long");
}
