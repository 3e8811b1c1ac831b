#include "smoke/advice.h"

#include <stdlib.h>

#include "smoke/code.h"

const char *advice_gpu_text(const GpuResult *gpu) {
    return text_format("%s (sm_%u)", *gpu->name ? gpu->name : "the GPU", gpu->architecture);
}

static const char *driver_cuda_text(const Verdict *verdict) {
    return text_format("CUDA %u.%u", verdict->driver_cuda / 1000, verdict->driver_cuda % 1000 / 10);
}

const char *advice_driver_text(Driver driver, const Verdict *verdict) {
    Strings words = driver.version ? STRINGS(driver.version) : (Strings){0};
    if (verdict->driver_cuda)
        strings_append(&words, STRINGS("for", driver_cuda_text(verdict)));
    return words.count ? text_join(words, " ") : "of unknown version";
}

static const char *toolkit_text(const Recipe *recipe) {
    return text_format("CUDA %u.%u", recipe->toolkit->version.major,
                       recipe->toolkit->version.minor);
}

const char *advice_targets(const Recipe *recipe) {
    return text_format("%s%s", text_join(recipe->codes, " "),
                       recipe->names_targets ? "" : " (its default)");
}

static const char *circumstances(const Recipe *recipe, const Verdict *verdict) {
    return text_format("built by %s for %s; driver %s", toolkit_text(recipe),
                       advice_targets(recipe), advice_driver_text(recipe->driver, verdict));
}

static const char *why_no_code(Strings codes, unsigned gpu) {
    bool older = false;
    bool newer = false;
    VEC_EACH (code, &codes) {
        unsigned architecture = code_architecture(*code);
        older = older || (architecture && architecture < gpu);
        newer = newer || architecture > gpu;
    }
    if (older == newer)
        return "it has no code for that GPU";
    return older ? "it has code for older GPUs only" : "it has code for newer GPUs only";
}

static const char *reason(const Recipe *recipe, Cause cause, unsigned gpu) {
    switch (cause) {
    case CAUSE_NO_CODE:
        return why_no_code(recipe->codes, gpu);
    case CAUSE_PTX_TOO_NEW:
        return "it has only PTX for that GPU, and the PTX is newer than the driver";
    case CAUSE_NO_JIT:
        return "it has only PTX for that GPU, and the driver did not compile it";
    case CAUSE_OLD_DRIVER:
        return "the driver is too old for this toolkit";
    case CAUSE_DRIVER_MISMATCH:
        return "the driver's library does not match its kernel module";
    default:
        return "a simple kernel went wrong";
    }
}

static const char *target_remedy(const Recipe *recipe, unsigned gpu) {
    Strings known = recipe->toolkit->architectures;
    if (!known.count || strings_contain(known, text_format("%u", gpu))) {
        if (recipe->settings->arch)
            return text_format("add %u to the arch setting, or set NVCC_SHIM_ARCH=native", gpu);
        return text_format("add -gencode arch=compute_%u,code=sm_%u (in CMake, add %u to "
                           "CMAKE_CUDA_ARCHITECTURES), or set NVCC_SHIM_ARCH=native",
                           gpu, gpu, gpu);
    }
    unsigned nearest = 0;
    VEC_EACH (architecture, &known) {
        unsigned number = (unsigned)strtoul(*architecture, NULL, 10);
        nearest = number < gpu && number > nearest ? number : nearest;
    }
    if (!nearest)
        return text_format("%s cannot build for sm_%u: use an older toolkit", toolkit_text(recipe),
                           gpu);
    return text_format("%s cannot build for sm_%u: use a toolkit that can, or add PTX with "
                       "-gencode arch=compute_%u,code=compute_%u",
                       toolkit_text(recipe), gpu, nearest, nearest);
}

static const char *remedy(const Recipe *recipe, const Verdict *verdict, Cause cause, unsigned gpu) {
    switch (cause) {
    case CAUSE_NO_CODE:
    case CAUSE_NO_JIT:
        return target_remedy(recipe, gpu);
    case CAUSE_PTX_TOO_NEW:
        return text_format("%s; or update the driver to one for %s", target_remedy(recipe, gpu),
                           toolkit_text(recipe));
    case CAUSE_OLD_DRIVER:
        return text_format("update the driver to one for %s, or set NVCC_SHIM_NVCC to a toolkit no "
                           "newer than %s",
                           toolkit_text(recipe), driver_cuda_text(verdict));
    case CAUSE_DRIVER_MISMATCH:
        return "restart the machine if the driver was just updated; otherwise take any cuda/compat "
               "folder out of LD_LIBRARY_PATH";
    default:
        return "look for hardware errors with `nvidia-smi -q`, then run `nvcc-shim --smoke`";
    }
}

static const char *why_unavailable(const Verdict *verdict, const char *gpu, const char *outcome) {
    if (text_equal(outcome, "cudaErrorMemoryAllocation"))
        return text_format("the memory of %s is full (%s)", gpu, outcome);
    if (text_equal(outcome, "cudaErrorDevicesUnavailable"))
        return text_format("%s is busy or held by another process (%s)", gpu, outcome);
    if (outcome)
        return text_format("%s gave %s", gpu, outcome);
    return verdict->trouble ? verdict->trouble : "its program reported on no GPU";
}

Advice advice_for(const Recipe *recipe, const Verdict *verdict) {
    Cause cause = verdict_cause(verdict);
    Strings names = {0};
    GpuResult first = {.outcome = verdict->error};
    VEC_EACH (gpu, &verdict->gpus)
        if (verdict_gpu_cause(verdict, gpu) == cause) {
            first = names.count ? first : *gpu;
            strings_push(&names, advice_gpu_text(gpu));
        }
    const char *gpus = names.count ? text_join(names, " and ") : "the GPU";

    switch (cause) {
    case CAUSE_NONE:
        return (Advice){.finding = text_format("the kernel ran on %s; %s", gpus,
                                               circumstances(recipe, verdict))};
    case CAUSE_NO_GPU:
        return (Advice){text_format("the smoke kernel cannot run: %s",
                                    verdict->absent ? verdict->absent : "no GPU is visible"),
                        "to build without a GPU, set NVCC_SHIM_SMOKE=warn"};
    case CAUSE_NOT_BUILT:
        return (Advice){text_format("the smoke kernel did not build: %s", verdict->unbuilt),
                        "`nvcc-shim --doctor` checks the toolkit and the host compiler"};
    case CAUSE_UNAVAILABLE:
        return (Advice){text_format("the smoke kernel settled nothing: %s",
                                    why_unavailable(verdict, gpus, first.outcome)),
                        "a later compile tries again, and `nvcc-shim --smoke` does so at once"};
    default:
        return (Advice){text_format("this build will not run on %s: %s (%s); %s", gpus,
                                    reason(recipe, cause, first.architecture), first.outcome,
                                    circumstances(recipe, verdict)),
                        remedy(recipe, verdict, cause, first.architecture)};
    }
}
