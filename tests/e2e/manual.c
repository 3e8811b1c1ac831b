// The man page and the completions say what the program says, and work in the real shells.
#include "support/sandbox.h"

#define MAN_PAGE SOURCE_FOLDER "/docs/nvcc-shim.1"
#define COMPLETION(shell) SOURCE_FOLDER "/config/completion/nvcc-shim." shell

TestSuite(manual, .init = sandbox_enter, .fini = sandbox_leave);

// Each command with its operands, a line each.
static const char *help_entries(void) {
    const char *entries =
        shell_ok("\"$SHIM\" --shim-help | grep '^  --' | cut -c 3-39 | sed 's/ *$//'").output;
    assert_contains(entries, "--overlay DIR\n");
    return entries;
}

// The headings of the entries in one section of the page, as man shows them.
static const char *page_entries(const char *section, const char *pattern) {
    return shell_ok("LC_ALL=C MANWIDTH=200 man -l '%s' | sed -n '/^%s/,/^[A-Z]/p' | "
                    "sed -nE 's/^ {5,7}(%s)$/\\1/p'",
                    MAN_PAGE, section, pattern)
        .output;
}

Test(manual, page_formats_without_warnings) {
    cr_assert_str_empty(shell_ok("LC_ALL=C man --warnings=w -l '%s'", MAN_PAGE).errors);
}

Test(manual, page_has_the_commands_of_the_help) {
    write_file("help", help_entries());
    write_file("page", page_entries("COMMANDS", "--.*"));
    shell_ok("diff help page");
}

Test(manual, page_has_every_setting_with_its_default) {
    shell_ok("unset NVCC_SHIM_STATE_DIR; "
             "\"$SHIM\" --show-config | sed -n 's/ *; default$//p' >shown");
    assert_contains(read_file("shown"), "memory = auto\n");
    write_file("page", page_entries("SETTINGS", "[a-z_]+ = .*"));
    shell_ok("diff shown page");
}

Test(manual, completions_name_no_other_command) {
    const char *help = help_entries();
    Strings named = text_split(shell_ok("cat '%s' '%s' '%s' | grep -oE -e '--[a-z][-a-z=]+' | "
                                        "grep -v fcs-skip",
                                        COMPLETION("bash"), COMPLETION("zsh"), COMPLETION("fish"))
                                   .output,
                               "\n");
    VEC_EACH (option, &named)
        assert_contains(help, *option);
}

// Types lines into a shell on a terminal, with a tab in each, and checks what they became.
static void assert_completes(const char *interactive_shell) {
    write_program("bin/nvcc-shim", "#!/bin/sh\necho \"$*\" | sed 's|/$||' >>completed\n");
    write_program("bin/build-everything", "");
    write_file("kernel.cu", "");
    write_file("toolkit/file", "");
    write_file("toolkit.txt", "");
    Buffer typed = {0}, expected = {0};
    Strings entries = text_split(help_entries(), "\n");
    VEC_EACH (entry, &entries) {
        int length = (int)strcspn(*entry, " ");
        buffer_format(&typed, "nvcc-shim %.*s\t\r", length - 1, *entry);
        buffer_format(&expected, "%.*s\n", length, *entry);
    }
    buffer_add_text(&typed, "nvcc-shim -c kern\t\r"
                            "nvcc-shim --explain --as\t\r"
                            "nvcc-shim --explain=json -c kern\t\r"
                            "nvcc-shim --report --tr\t\r"
                            "nvcc-shim --overlay tool\t\r"
                            "nvcc-shim --exec build-every\t\r"
                            "nvcc-shim -c --stat\t\r"
                            "exit\r");
    buffer_add_text(&expected, "-c kernel.cu\n"
                               "--explain --assume\n"
                               "--explain=json -c kernel.cu\n"
                               "--report --trace\n"
                               "--overlay toolkit\n"
                               "--exec build-everything\n"
                               "-c --stat\n");
    write_file("typed", buffer_text(typed));
    write_file("expected", buffer_text(expected));
    shell_ok("PATH=\"$PWD/bin:$PATH\" TERM=vt100 timeout 120 script -qc '%s' /dev/null <typed",
             interactive_shell);
    shell_ok("diff expected completed");
}

Test(manual, bash_completes) {
    shell_ok("install -D '%s' home/.local/share/bash-completion/completions/nvcc-shim",
             COMPLETION("bash"));
    write_file("home/.bashrc", ". /usr/share/bash-completion/bash_completion\n");
    assert_completes("bash -i");
}

Test(manual, zsh_completes) {
    shell_ok("install -D '%s' functions/_nvcc-shim", COMPLETION("zsh"));
    write_file("home/.zshrc", "fpath=($PWD/functions $fpath)\nautoload compinit\ncompinit -u\n");
    assert_completes("zsh -i");
}

Test(manual, fish_completes) {
    shell_ok("install -D '%s' home/.config/fish/completions/nvcc-shim.fish", COMPLETION("fish"));
    // Without this folder, fish starts to index every man page in the background.
    shell_ok("mkdir -p home/.local/share/fish/generated_completions");
    assert_completes("fish -i");
}
