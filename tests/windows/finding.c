// Finding nvcc.exe and the settings, by every form of path.
#include "os/env.h"
#include "os/file.h"
#include "windows/wine.h"

static void enter(void) {
    wine_enter();
    file_remove("state"); // The shim must make a real folder in the place of the sandbox's link.
}

TestSuite(finding, .init = enter, .fini = wine_leave);

#define TOOLKIT "Program Files/é日本 v12.6"

static void assert_ran(Outcome outcome, const char *toolkit) {
    assert_contains(outcome.output, text_format("%s\\bin\\nvcc.exe\n", toolkit));
}

static const char *with_backslashes(const char *path) {
    return text_join(text_split(path, "/"), "\\");
}

Test(finding, every_form_of_the_setting_names_the_same_program) {
    install_stand_in_cuda(TOOLKIT, "12.6");
    const char *slashed = text_format("%s/" TOOLKIT, env_working_folder());
    const char *native = windows_path(TOOLKIT);
    Strings forms = STRINGS(
        text_format("%s\\bin\\nvcc", native), text_format("Z:%s/bin/nvcc.exe", slashed),
        text_format("%s\\BIN\\NVCC.EXE", native), text_format("/z%s/bin/nvcc", slashed),
        text_format("/cygdrive/z%s/bin", slashed), text_format("\"%s\\bin\\nvcc.exe\"", native),
        text_format("%s\"", native), text_format("%s\\\\bin//", native), native,
        text_format("\\\\server\\share\\%s", with_backslashes(slashed)),
        text_format("//server/share%s/bin/", slashed));
    VEC_EACH (form, &forms) {
        env_set("NVCC_SHIM_NVCC", *form);
        Outcome outcome = shell_ok("shim -c a.cu");
        outcome.output = text_lower(outcome.output);
        assert_ran(outcome, text_lower(with_backslashes(TOOLKIT)));
    }
}

Test(finding, a_launcher_argument_may_take_any_form) {
    install_stand_in_cuda(TOOLKIT, "12.6");
    Strings forms = STRINGS("\"$HERE/" TOOLKIT "/bin/nvcc\"", "\"/z$PWD/" TOOLKIT "/bin/NVCC.EXE\"",
                            "\"/cygdrive/z$PWD/" TOOLKIT "/bin/nvcc\"");
    VEC_EACH (form, &forms)
        assert_contains(shell_ok("shim %s --version", *form).output, "release 12.6");
}

Test(finding, the_newest_versioned_variable_stands_in_for_cuda_path) {
    install_stand_in_cuda("old", "12.4");
    install_stand_in_cuda("né", "12.10");
    env_set("CUDA_PATH_V12_4", windows_path("old"));
    env_set("CUDA_PATH_V12_10", windows_path("né"));
    assert_ran(shell_ok("shim -c a.cu"), "cuda");
    env_set("CUDA_PATH", NULL);
    assert_ran(shell_ok("shim -c a.cu"), "né");
}

Test(finding, a_copy_named_nvcc_passes_over_itself_on_path) {
    env_set("CUDA_PATH", NULL);
    shell_ok("mkdir first && cp '%s' first/nvcc.exe", WINDOWS_SHIM);
    assert_ran(shell_ok("start \"PATH=$HERE\\\\first;\\\"$HERE/cuda/bin/\\\"\" nvcc -c a.cu"),
               "cuda");
}

Test(finding, the_current_folder_is_never_searched) {
    env_set("CUDA_PATH", NULL);
    shell_ok("cp cuda/bin/* .");
    Outcome outcome = shell("start 'PATH=;.' \"$SHIM\" -c a.cu");
    cr_assert_eq(outcome.code, 1);
    assert_contains(outcome.errors, "cannot find the real nvcc");
    assert_contains(shell("start 'PATH=;.' nvcc").errors, "cannot start nvcc");
}

Test(finding, settings_and_state_live_under_a_non_ascii_profile) {
    install_stand_in_cuda(TOOLKIT, "12.6");
    write_file("Users/Zoë 日本/Roaming/nvcc-shim/config.ini",
               text_format("\xEF\xBB\xBF[shim]\r\nnvcc = %s\r\n", windows_path(TOOLKIT)));
    const char *start = "start \"APPDATA=$HERE/Users/Zoë 日本/Roaming\" NVCC_SHIM_STATE_DIR= "
                        "\"LOCALAPPDATA=$HERE/Users/Zoë 日本/Local\" \"$SHIM\"";
    assert_ran(shell_ok("%s -c a.cu", start), with_backslashes(TOOLKIT));
    assert_contains(shell_ok("%s --show-config", start).output,
                    "Zoë 日本\\Roaming\\nvcc-shim\\config.ini:2");
    assert_contains(shell_ok("find 'Users/Zoë 日本/Local'").output, "/toolkit-");
}

Test(finding, a_project_file_counts_only_when_others_cannot_write_it) {
    write_file("nvcc-shim.ini", "[shim]\njobs = 7\n");
    assert_contains(shell_ok("shim --show-config").output, "jobs = 7");
    // Wine shows this as a grant to Everyone.
    shell_ok("chmod o+w nvcc-shim.ini");
    assert_lacks(shell_ok("shim --show-config").output, "jobs = 7");
}

Test(finding, state_is_kept_only_in_a_private_folder) {
    shell_ok("mkdir -m 777 state && shim -c a.cu");
    assert_contains(shell_ok("stat -c %%A state/*").output, "---\n"); // nothing for Everyone
    shell_ok("rm -r state/*/* && chmod 777 state/* && shim -c a.cu");
    cr_assert_str_eq(shell_ok("ls state/*/").output, "");
}
