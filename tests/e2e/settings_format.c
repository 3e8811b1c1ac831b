// Settings files of format 1 must be read whole by every later version. The expected results here
// are those of version 0.1.0, so never change them to suit the program.
#include "base/arena.h"
#include "os/env.h"
#include "support/sandbox.h"

static const struct {
    const char *written;
    const char *shown; // by --show-config
} lines[] = {
    {"; Every key of format 1, in every form that its manual gave.", NULL},
    {"# A second kind of comment.", NULL},
    {"", NULL},
    {"[shim]", NULL},
    {"nvcc = /opt/cuda-12.8/bin", "nvcc = /opt/cuda-12.8/bin"},
    {"launcher = ccache ; a comment", "launcher = ccache"},
    {"memory = 1.5 GiB # a comment", "memory = 1.5 GiB"},
    {"  jobs = 6", "jobs = 6"},
    {"\tthreads: KEEP", "threads = KEEP"},
    {"Stub_Mode=per-file", "stub_mode = per-file"},
    {"smoke = \"require\"", "smoke = require"},
    {"arch = 8.0;9.0a+PTX", "arch = 8.0;9.0a+PTX"},
    {"enable = all", "enable = all"},
    {"disable = duplicate-targets", "disable = duplicate-targets"},
    {"disable =", "disable ="},
    {"state_dir = ~/state #1", "state_dir = ~/state #1"},
    {"log = logs/$HOME/calls.log", "log = logs/$HOME/calls.log"},
    {"", NULL},
    {"[Rule tame-attention]", NULL},
    {"reason = these files run out of registers", "reason = these files run out of registers"},
    {"cuda = >= 12.0, < 12.6", "cuda = >= 12.0, < 12.6"},
    {"host = gcc >= 11 | clang", "host = gcc >= 11 | clang"},
    {"os = linux", "os = linux"},
    {"source = attention/*.cu", "source = attention/*.cu"},
    {"phase = compile link", "phase = compile link"},
    {"if = -O3", "if = -O3"},
    {"unless = -G", "unless = -G"},
    {"default = off", "default = off"},
    {"probes = no", "probes = no"},
    {"remove = -maxrregcount -Werror all-warnings", "remove = -maxrregcount -Werror all-warnings"},
    {"add = -Xptxas=-O2 \"-DNAME=a b\"", "add = -Xptxas=-O2 \"-DNAME=a b\""},
    {"add = -IC:\\include", "add = -IC:\\include"},
};

TestSuite(settings_format, .init = sandbox_enter, .fini = sandbox_leave);

static void assert_shows(const char *output, const char *setting, size_t line) {
    assert_contains(output,
                    text_format("\n%-39s ; %s:%zu\n", setting, env_get("NVCC_SHIM_CONFIG"), line));
}

static void assert_is_read_whole(const char *start, const char *line_ending) {
    env_set("NVCC_SHIM_STATE_DIR", NULL);
    env_set("NVCC_SHIM_SMOKE", NULL);
    env_set("NVCC_SHIM_CONFIG", text_format("%s/settings.ini", env_working_folder()));
    Buffer file = {0};
    buffer_add_text(&file, start);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        buffer_format(&file, "%s%s", lines[i].written, line_ending);
    const char *long_flag = text_format("-DLONG=%05000d", 7);
    buffer_format(&file, "add = %s ; %05000d", long_flag, 8);
    write_file("settings.ini", file.items);

    const char *shown = shell_ok("\"$SHIM\" --show-config").output;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (lines[i].shown)
            assert_shows(shown, lines[i].shown, i + 1);
    assert_shows(shown, text_format("add = %s", long_flag), COUNT_OF(lines) + 1);

    const char *plan = shell_ok("\"$SHIM\" --explain --assume cuda=12.4,host=gcc-12 "
                                "-O3 -maxrregcount 9 -c attention/a.cu")
                           .output;
    assert_contains(plan, "of a budget of 1536 MB");
    assert_contains(plan, "-gencode=arch=compute_90a,code=compute_90a");
    assert_contains(plan,
                    text_format("\nccache nvcc -O3 -c attention/a.cu -Xptxas=-O2 '-DNAME=a b' "
                                "'-IC:\\include' %s ",
                                long_flag));
}

Test(settings_format, as_linux_saves_it) {
    assert_is_read_whole("", "\n");
}

Test(settings_format, as_windows_saves_it) {
    assert_is_read_whole(BYTE_ORDER_MARK, "\r\n");
}

Test(settings_format, with_lone_carriage_returns) {
    assert_is_read_whole("", "\r");
}
