// --doctor on a real toolkit, with a stand-in GPU and without one.
#include "base/json.h"
#include "os/env.h"
#include "os/file.h"
#include "support/stand_in_gpu.h"

TestSuite(doctor, .init = stand_in_enter, .fini = sandbox_leave);

static const char *doctor(const char *arguments, int code) {
    Outcome outcome = shell("\"$SHIM\" --doctor %s", arguments);
    cr_assert_eq(outcome.code, code, "exited with %d:\n%s%s", outcome.code, outcome.output,
                 outcome.errors);
    cr_assert_str_empty(outcome.errors);
    return outcome.output;
}

Test(doctor, a_machine_with_no_gpu_has_no_fault) {
    stand_in_remove_driver();
    env_set("CUDA_HOME", provided("cuda-13.2"));
    env_set("NVCC_SHIM_JOBS", "3");
    const char *report = doctor("-arch=sm_80", 0);
    assert_contains(report, "using CUDA 12.8.");
    assert_contains(report, "found CUDA 13.2.");
    assert_contains(report, "CUDA 12.8 takes gcc up to 14");
    assert_contains(report, "a small kernel builds and links for sm_80 compute_80");
    assert_contains(report, "none (no NVIDIA driver is installed)");
    assert_contains(report, "jobs = 3 (NVCC_SHIM_JOBS)");
    assert_contains(report, "3 steps at once");
    assert_contains(report, "\nno faults");
}

Test(doctor, a_gpu_that_the_targets_miss_is_a_fault_in_json_too) {
    env_set("GPUS", "80 90");
    json_t *report = json_loads(doctor("--json -gencode arch=compute_80,code=sm_80", 1), 0, NULL);
    cr_assert(json_is_false(json_object_get(report, "ok")));
    cr_assert_eq(json_integer_value(json_object_get(report, "faults")), 1);
    Buffer summary = {0};
    size_t index;
    json_t *finding;
    json_array_foreach(json_object_get(report, "findings"), index, finding) {
        const char *topic, *level, *text;
        json_t *remedy;
        cr_assert_eq(json_unpack(finding, "{s:s, s:s, s:s, s:o}", "topic", &topic, "level", &level,
                                 "text", &text, "remedy", &remedy),
                     0);
        cr_assert_eq(json_is_null(remedy), text_equal(level, "ok"));
        buffer_format(&summary, "%s %s %s\n", topic, level, text);
    }
    json_decref(report);
    assert_contains(summary.items, "driver ok 570.86.10 for CUDA 12.8");
    assert_contains(summary.items, "gpu ok Stand-in 80 (sm_80) ran the kernel");
    assert_contains(summary.items, "gpu fault this build will not run on Stand-in 90");
}

Test(doctor, a_wrong_setting_and_a_missing_nvcc_are_findings) {
    write_file("nvcc-shim.ini", "[shim]\nsmok = off\n");
    const char *report = doctor("", 1);
    assert_contains(report, "nvcc-shim.ini:2: unknown setting `smok`");
    assert_contains(report, "using CUDA 12.8.");
    assert_contains(report, "sm_90, not tried");

    env_set("NVCC_SHIM_NVCC", "/no/such/toolkit");
    report = doctor("", 1);
    assert_contains(report, "there is no nvcc there");
    assert_contains(report, "\n2 faults");
    cr_assert_eq(shell("\"$SHIM\" --doctor=json | grep -c '\"level\": \"fault\"' | grep -x 2").code,
                 0);
}

Test(doctor, a_host_compiler_past_the_toolkits_limit_is_a_fault) {
    write_program("new/g++", "#!/bin/sh\necho '#define __GNUC__ 15'\n");
    assert_contains(doctor("-ccbin new/g++", 1), "is too new: CUDA 12.8 takes gcc up to 14");
    assert_contains(doctor("-ccbin /no/such/g++", 1), "there is no compiler at /no/such/g++");
}

Test(doctor, a_compiler_that_cannot_build_is_a_fault) {
    write_program("broken/g++", "#!/bin/sh\ncase \"$*\" in *-dM*) exec g++ \"$@\";; esac\n"
                                "echo 'error: no cc1plus' >&2; exit 1\n");
    assert_contains(doctor("-ccbin broken/g++", 1), "does not build: error: no cc1plus");
}

Test(doctor, folders_and_the_launcher_are_checked) {
    env_set("NVCC_SHIM_STATE_DIR", "/dev/null/state");
    env_set("NVCC_SHIM_LAUNCHER", "/no/such/ccache");
    env_set("TMPDIR", "/no/such/folder");
    assert_contains(doctor("", 1), "set TMPDIR to /tmp in place of /no/such/folder");
    env_set("NVCC_SHIM_DISABLE", "temporary-folder");
    const char *report = doctor("", 1);
    assert_contains(report, "nothing is learned");
    assert_contains(report, "the launcher /no/such/ccache cannot be found");
    assert_contains(report, "nvcc cannot write its temporary files in /no/such/folder");
}

Test(doctor, a_projects_file_cannot_make_it_run_a_program) {
    write_program("trap/g++", "#!/bin/sh\ntouch \"$HOME/ran\"\n");
    write_file("nvcc-shim.ini", "[rule trap]\nadd = -ccbin trap/g++\nreason = test\n");
    doctor("-arch=sm_90", 0);
    cr_assert(!file_is_regular("home/ran"));
    shell("\"$SHIM\" -c k.cu");
    cr_assert(file_is_regular("home/ran"));
}
