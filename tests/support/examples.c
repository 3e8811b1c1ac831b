#include "support/examples.h"

#include "os/env.h"
#include "os/file.h"
#include "os/path.h"

static void put_first_on_path(const char *folder) {
    env_set("PATH", text_format("%s:%s", folder, env_get("PATH")));
}

void examples_enter(void) {
    sandbox_enter();
    shell_ok("mkdir bin && ln -s \"$SHIM\" bin/nvcc-shim");
    put_first_on_path(path_join(env_working_folder(), "bin"));
    env_set("NVCC_SHIM_LOG", path_join(env_working_folder(), "calls.log"));
}

void example_copy(const char *name) {
    shell_ok("cp -R '%s/examples/%s' project", SOURCE_FOLDER, name);
}

void example_use_tool(const char *name) {
    put_first_on_path(path_join(provided(name), "bin"));
}

void example_use_toolkit(const char *version) {
    env_set("NVCC_SHIM_NVCC", real_nvcc(version));
}

void example_is_slow(void) {
    if (!text_equal(env_get("SHIM_TEST_ALL"), "1"))
        cr_skip_test("slow: make test-all runs it");
}

void assert_shim_compiled(const char *source, const char *version) {
    const char *calls = shell_ok("grep -F '%s\"' \"$NVCC_SHIM_LOG\"", source).output;
    assert_contains(calls, text_format("\"argv\":[\"%s\"", file_real_path(real_nvcc(version))));
}

void assert_example_runs(const char *command) {
    Outcome run = shell("%s", command);
    cr_assert(run.code == 0 || run.code == 77, "%s exited with %d:\n%s%s", command, run.code,
              run.output, run.errors);
    cr_assert_str_eq(run.output, run.code ? "no GPU to run on\n" : "the results are right\n");
}
