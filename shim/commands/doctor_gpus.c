// Checks the driver against the toolkit and the GPUs against the targets, by a smoke run's result.
#include "commands/doctor.h"

static void check_build(DoctorReport *report, const SmokeConfig *config,
                        const SmokeResult *result) {
    if (result->unbuilt)
        doctor_fault(report, "build",
                     text_format("a small kernel does not build: %s", result->unbuilt),
                     "compile any .cu file through the shim with the same flags, for the whole "
                     "error and its diagnosis");
    else if (result->absent || result->driver_cuda)
        doctor_ok(report, "build",
                  text_format("a small kernel builds and links for %s", advice_targets(config)));
}

static void check_driver(DoctorReport *report, const SmokeConfig *config,
                         const SmokeResult *result) {
    const char *driver = advice_driver_text(config->driver, result);
    Version cuda = config->toolkit->version;
    Cause cause = result_cause(result);
    unsigned needed = cuda.major * 1000 + cuda.minor * 10;
    if (cause == CAUSE_OLD_DRIVER || cause == CAUSE_DRIVER_MISMATCH) {
        SmokeAdvice advice = advice_for(config, result);
        doctor_fault(report, "driver", advice.summary, advice.remedy);
    } else if (result->driver_cuda && result->driver_cuda < needed) {
        doctor_warn(report, "driver",
                    text_format("%s runs CUDA %u.%u's machine code, but cannot compile its PTX",
                                driver, cuda.major, cuda.minor),
                    "build machine code for each GPU (NVCC_SHIM_ARCH=native does), or update "
                    "the driver");
    } else if (result->driver_cuda) {
        doctor_ok(report, "driver", text_format("%s, new enough for this toolkit", driver));
    } else if (config->driver.version) {
        doctor_ok(report, "driver", driver);
    }
}

static void check_gpu(DoctorReport *report, const SmokeConfig *config, const SmokeResult *result,
                      const GpuResult *gpu) {
    Cause cause = result_gpu_cause(result, gpu);
    if (cause == CAUSE_NONE) {
        doctor_ok(report, "gpu",
                  text_format("%s ran the kernel and computed right", advice_gpu_text(gpu)));
        return;
    }
    SmokeResult alone = {.driver_cuda = result->driver_cuda};
    VEC_PUSH(&alone.gpus, *gpu);
    SmokeAdvice advice = advice_for(config, &alone);
    if (cause_is_targets(cause) && !config->names_targets)
        doctor_warn(report, "gpu", text_format("with no target named, %s", advice.summary),
                    advice.remedy);
    else if (cause_grade(cause) == GRADE_FAIL)
        doctor_fault(report, "gpu", advice.summary, advice.remedy);
    else
        doctor_warn(report, "gpu", advice.summary, advice.remedy);
}

void check_gpus(DoctorReport *report, const SmokeConfig *config, const SmokeResult *result) {
    check_build(report, config, result);
    check_driver(report, config, result);
    Cause cause = result_cause(result);
    if (cause == CAUSE_OLD_DRIVER || cause == CAUSE_DRIVER_MISMATCH || cause == CAUSE_NOT_BUILT)
        return;
    SmokeAdvice advice = advice_for(config, result);
    if (cause == CAUSE_NO_GPU && config->settings->smoke == SMOKE_REQUIRE) {
        doctor_fault(report, "gpu", text_format("smoke = require, but %s", advice.summary),
                     advice.remedy);
    } else if (cause == CAUSE_NO_GPU) {
        doctor_ok(report, "gpu",
                  text_format("none (%s); building needs none",
                              result->absent ? result->absent : "no GPU is visible"));
    } else {
        VEC_EACH (gpu, &result->gpus)
            check_gpu(report, config, result, gpu);
        if (result->trouble || !result->gpus.count)
            doctor_warn(report, "gpu", advice.summary, advice.remedy);
    }
}
