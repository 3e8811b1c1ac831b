// The driver against the toolkit and the GPUs against the targets, from a smoke run's verdict.
#include "commands/doctor_checks.h"
#include "smoke/advice.h"

static void check_build(Findings *findings, const Recipe *recipe, const Verdict *verdict) {
    if (verdict->unbuilt)
        findings_fault(findings, "build",
                       text_format("a small kernel does not build: %s", verdict->unbuilt),
                       "compile any .cu file through the shim with the same flags, for the whole "
                       "error and its diagnosis");
    else if (verdict->absent || verdict->driver_cuda)
        findings_ok(findings, "build",
                    text_format("a small kernel builds and links for %s", advice_targets(recipe)));
}

static void check_driver(Findings *findings, const Recipe *recipe, const Verdict *verdict) {
    const char *driver = advice_driver_text(recipe->driver, verdict);
    Version cuda = recipe->toolkit->version;
    Cause cause = verdict_cause(verdict);
    unsigned needed = cuda.major * 1000 + cuda.minor * 10;
    if (cause == CAUSE_OLD_DRIVER || cause == CAUSE_DRIVER_MISMATCH) {
        Advice advice = advice_for(recipe, verdict);
        findings_fault(findings, "driver", advice.finding, advice.remedy);
    } else if (verdict->driver_cuda && verdict->driver_cuda < needed) {
        findings_warn(findings, "driver",
                      text_format("%s runs CUDA %u.%u's machine code, but cannot compile its PTX",
                                  driver, cuda.major, cuda.minor),
                      "build machine code for each GPU (NVCC_SHIM_ARCH=native does), or update "
                      "the driver");
    } else if (verdict->driver_cuda) {
        findings_ok(findings, "driver", text_format("%s, new enough for this toolkit", driver));
    } else if (recipe->driver.version) {
        findings_ok(findings, "driver", driver);
    }
}

static void check_gpu(Findings *findings, const Recipe *recipe, const Verdict *verdict,
                      const GpuResult *gpu) {
    Cause cause = verdict_gpu_cause(verdict, gpu);
    if (cause == CAUSE_NONE) {
        findings_ok(findings, "gpu",
                    text_format("%s ran the kernel and computed right", advice_gpu_text(gpu)));
        return;
    }
    Verdict alone = {.driver_cuda = verdict->driver_cuda};
    VEC_PUSH(&alone.gpus, *gpu);
    Advice advice = advice_for(recipe, &alone);
    if (cause_is_targets(cause) && !recipe->names_targets)
        findings_warn(findings, "gpu", text_format("with no target named, %s", advice.finding),
                      advice.remedy);
    else if (cause_grade(cause) == GRADE_FAIL)
        findings_fault(findings, "gpu", advice.finding, advice.remedy);
    else
        findings_warn(findings, "gpu", advice.finding, advice.remedy);
}

void check_gpus(Findings *findings, const Recipe *recipe, const Verdict *verdict) {
    check_build(findings, recipe, verdict);
    check_driver(findings, recipe, verdict);
    Cause cause = verdict_cause(verdict);
    if (cause == CAUSE_OLD_DRIVER || cause == CAUSE_DRIVER_MISMATCH || cause == CAUSE_NOT_BUILT)
        return;
    Advice advice = advice_for(recipe, verdict);
    if (cause == CAUSE_NO_GPU && recipe->settings->smoke == SMOKE_REQUIRE) {
        findings_fault(findings, "gpu", text_format("smoke = require, but %s", advice.finding),
                       advice.remedy);
    } else if (cause == CAUSE_NO_GPU) {
        findings_ok(findings, "gpu",
                    text_format("none (%s); building needs none",
                                verdict->absent ? verdict->absent : "no GPU is visible"));
    } else {
        VEC_EACH (gpu, &verdict->gpus)
            check_gpu(findings, recipe, verdict, gpu);
        if (verdict->trouble || !verdict->gpus.count)
            findings_warn(findings, "gpu", advice.finding, advice.remedy);
    }
}
