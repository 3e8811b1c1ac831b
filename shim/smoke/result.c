#include "smoke/result.h"

#include "os/os.h"
#include "state/store.h"

enum { FIRST_RETRY_SECONDS = 60, MOST_DOUBLINGS = 6, MOST_KINDS = 64 };

static const struct {
    const char *outcome;
    Cause cause;
} causes[] = {
    {"pass", CAUSE_NONE},
    {"wrong-result", CAUSE_MISCOMPUTED},
    {"cudaErrorIllegalAddress", CAUSE_MISCOMPUTED},
    {"cudaErrorIllegalInstruction", CAUSE_MISCOMPUTED},
    {"cudaErrorNoDevice", CAUSE_NO_GPU},
    {"cudaErrorStubLibrary", CAUSE_NO_GPU},
    {"cudaErrorNoKernelImageForDevice", CAUSE_NO_CODE},
    {"cudaErrorInvalidDeviceFunction", CAUSE_NO_CODE},
    {"cudaErrorUnsupportedPtxVersion", CAUSE_PTX_TOO_NEW},
    {"cudaErrorInvalidPtx", CAUSE_NO_JIT},
    {"cudaErrorJitCompilerNotFound", CAUSE_NO_JIT},
    {"cudaErrorJitCompilationDisabled", CAUSE_NO_JIT},
    {"cudaErrorInsufficientDriver", CAUSE_OLD_DRIVER},
    {"cudaErrorCallRequiresNewerDriver", CAUSE_OLD_DRIVER},
    {"cudaErrorSystemDriverMismatch", CAUSE_DRIVER_MISMATCH},
    {"cudaErrorCompatNotSupportedOnDevice", CAUSE_DRIVER_MISMATCH},
};

// "90 pass NVIDIA H200"
static void read_gpu(const char *text, SmokeResult *result) {
    char *rest;
    GpuResult read = {.architecture = (unsigned)strtoul(text, &rest, 10)};
    rest += strspn(rest, " ");
    size_t length = strcspn(rest, " ");
    if (!read.architecture || !length)
        return;
    read.outcome = text_copy(rest, length);
    read.name = text_trim(rest + length);
    VEC_EACH (gpu, &result->gpus)
        if (gpu->architecture == read.architecture) {
            *gpu = read;
            return;
        }
    if (result->gpus.count < MOST_KINDS)
        VEC_PUSH(&result->gpus, read);
}

SmokeResult result_read(const char *text) {
    SmokeResult result = {0};
    Strings lines = text_split(text, "\r\n");
    VEC_EACH (line, &lines) {
        size_t length = strcspn(*line, " ");
        const char *key = text_copy(*line, length);
        const char *value = text_trim(*line + length);
        if (text_equal(key, "time"))
            result.time = strtoull(value, NULL, 10);
        else if (text_equal(key, "tries"))
            result.tries = (unsigned)strtoul(value, NULL, 10);
        else if (text_equal(key, "driver"))
            result.driver_cuda = (unsigned)strtoul(value, NULL, 10);
        else if (text_equal(key, "gpu"))
            read_gpu(value, &result);
        else if (text_equal(key, "absent"))
            result.absent = value;
        else if (text_equal(key, "unbuilt"))
            result.unbuilt = value;
        else if (text_equal(key, "trouble"))
            result.trouble = value;
        else if (text_equal(key, "error"))
            result.error = value;
    }
    return result;
}

static void add_reason(Buffer *text, const char *key, const char *reason) {
    if (reason)
        buffer_format(text, "%s %s\n", key, text_join(text_split(reason, "\r\n"), " "));
}

const char *result_text(const SmokeResult *result) {
    Buffer text = {0};
    buffer_format(&text, "time %" PRIu64 "\ntries %u\ndriver %u\n", result->time, result->tries,
                  result->driver_cuda);
    VEC_EACH (gpu, &result->gpus)
        buffer_format(&text, "gpu %u %s %s\n", gpu->architecture, gpu->outcome, gpu->name);
    add_reason(&text, "absent", result->absent);
    add_reason(&text, "unbuilt", result->unbuilt);
    add_reason(&text, "trouble", result->trouble);
    add_reason(&text, "error", result->error);
    return text.items;
}

static Cause outcome_cause(const SmokeResult *result, const char *outcome) {
    Cause cause = CAUSE_UNAVAILABLE;
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (text_equal(outcome, causes[i].outcome))
            cause = causes[i].cause;
    // The runtime calls a missing driver too old.
    return cause == CAUSE_OLD_DRIVER && !result->driver_cuda ? CAUSE_NO_GPU : cause;
}

Cause result_gpu_cause(const SmokeResult *result, const GpuResult *gpu) {
    return outcome_cause(result, gpu->outcome);
}

static Cause whole_run_cause(const SmokeResult *result) {
    if (result->absent)
        return CAUSE_NO_GPU;
    if (result->unbuilt)
        return CAUSE_NOT_BUILT;
    if (result->error)
        return outcome_cause(result, result->error);
    return result->trouble || !result->gpus.count ? CAUSE_UNAVAILABLE : CAUSE_NONE;
}

Cause result_cause(const SmokeResult *result) {
    Cause worst = whole_run_cause(result);
    VEC_EACH (gpu, &result->gpus) {
        Cause cause = result_gpu_cause(result, gpu);
        worst = cause > worst ? cause : worst;
    }
    return worst;
}

Grade cause_grade(Cause cause) {
    switch (cause) {
    case CAUSE_NONE:
        return GRADE_PASS;
    case CAUSE_NO_GPU:
        return GRADE_NO_GPU;
    case CAUSE_UNAVAILABLE:
    case CAUSE_NOT_BUILT:
        return GRADE_UNKNOWN;
    default:
        return GRADE_FAIL;
    }
}

Grade result_grade(const SmokeResult *result) {
    return cause_grade(result_cause(result));
}

bool cause_is_targets(Cause cause) {
    return cause == CAUSE_NO_CODE || cause == CAUSE_PTX_TOO_NEW || cause == CAUSE_NO_JIT;
}

static bool cause_is_final(Cause cause) {
    return cause == CAUSE_NONE || cause == CAUSE_NO_CODE || cause == CAUSE_PTX_TOO_NEW ||
           cause == CAUSE_OLD_DRIVER;
}

static bool result_is_final(const SmokeResult *result) {
    bool final = cause_is_final(whole_run_cause(result));
    VEC_EACH (gpu, &result->gpus)
        final = final && cause_is_final(result_gpu_cause(result, gpu));
    return final;
}

bool result_is_current(const SmokeResult *result, uint64_t now) {
    unsigned doublings = result->tries ? result->tries - 1 : 0;
    uint64_t life = (uint64_t)FIRST_RETRY_SECONDS
                    << (doublings < MOST_DOUBLINGS ? doublings : MOST_DOUBLINGS);
    // Hosts that share a home may disagree about the time, in either direction.
    uint64_t age = now > result->time ? now - result->time : result->time - now;
    return result_is_final(result) || age < life;
}

static StoreKey store_key(uint64_t key) {
    return (StoreKey){.kind = "smoke-result", .subject = key};
}

bool result_load(const char *root, uint64_t key, SmokeResult *result) {
    Strings fields = store_read((Store){{root}}, store_key(key));
    *result = result_read(text_join(fields, ""));
    return fields.count;
}

void result_save(const char *root, uint64_t key, SmokeResult *result) {
    SmokeResult last;
    result_load(root, key, &last);
    result->tries = result_is_final(result) ? 0 : last.tries + 1;
    result->time = (uint64_t)clock_date();
    store_write((Store){{root}}, store_key(key), STRINGS(result_text(result)));
}
