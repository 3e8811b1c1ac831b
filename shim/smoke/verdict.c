#include "smoke/verdict.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

enum { FIRST_RETRY_SECONDS = 60, MOST_DOUBLINGS = 6, MOST_KINDS = 64 };

static const char last_line[] = "end\n";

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
static void read_gpu(const char *text, Verdict *verdict) {
    char *rest;
    GpuResult result = {.architecture = (unsigned)strtoul(text, &rest, 10)};
    rest += strspn(rest, " ");
    size_t length = strcspn(rest, " ");
    if (!result.architecture || !length)
        return;
    result.outcome = text_copy(rest, length);
    result.name = text_trim(rest + length);
    VEC_EACH (gpu, &verdict->gpus)
        if (gpu->architecture == result.architecture) {
            *gpu = result;
            return;
        }
    if (verdict->gpus.count < MOST_KINDS)
        VEC_PUSH(&verdict->gpus, result);
}

Verdict verdict_read_lines(const char *text) {
    Verdict verdict = {0};
    Strings lines = text_split(text, "\r\n");
    VEC_EACH (line, &lines) {
        size_t length = strcspn(*line, " ");
        const char *key = text_copy(*line, length);
        const char *value = text_trim(*line + length);
        if (text_equal(key, "time"))
            verdict.time = strtoull(value, NULL, 10);
        else if (text_equal(key, "tries"))
            verdict.tries = (unsigned)strtoul(value, NULL, 10);
        else if (text_equal(key, "driver"))
            verdict.driver_cuda = (unsigned)strtoul(value, NULL, 10);
        else if (text_equal(key, "gpu"))
            read_gpu(value, &verdict);
        else if (text_equal(key, "absent"))
            verdict.absent = value;
        else if (text_equal(key, "unbuilt"))
            verdict.unbuilt = value;
        else if (text_equal(key, "trouble"))
            verdict.trouble = value;
        else if (text_equal(key, "error"))
            verdict.error = value;
    }
    return verdict;
}

bool verdict_parse(const char *text, Verdict *verdict) {
    if (!text_starts_with(text, "time ") || !text_ends_with(text, last_line))
        return false;
    *verdict = verdict_read_lines(text);
    return true;
}

static void add_reason(Buffer *text, const char *key, const char *reason) {
    if (reason)
        buffer_format(text, "%s %s\n", key, text_join(text_split(reason, "\r\n"), " "));
}

const char *verdict_text(const Verdict *verdict) {
    Buffer text = {0};
    buffer_format(&text, "time %" PRIu64 "\ntries %u\ndriver %u\n", verdict->time, verdict->tries,
                  verdict->driver_cuda);
    VEC_EACH (gpu, &verdict->gpus)
        buffer_format(&text, "gpu %u %s %s\n", gpu->architecture, gpu->outcome, gpu->name);
    add_reason(&text, "absent", verdict->absent);
    add_reason(&text, "unbuilt", verdict->unbuilt);
    add_reason(&text, "trouble", verdict->trouble);
    add_reason(&text, "error", verdict->error);
    buffer_add_text(&text, last_line);
    return text.items;
}

static Cause outcome_cause(const Verdict *verdict, const char *outcome) {
    Cause cause = CAUSE_UNAVAILABLE;
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (text_equal(outcome, causes[i].outcome))
            cause = causes[i].cause;
    // The runtime calls a missing driver too old.
    return cause == CAUSE_OLD_DRIVER && !verdict->driver_cuda ? CAUSE_NO_GPU : cause;
}

Cause verdict_gpu_cause(const Verdict *verdict, const GpuResult *gpu) {
    return outcome_cause(verdict, gpu->outcome);
}

static Cause whole_run_cause(const Verdict *verdict) {
    if (verdict->absent)
        return CAUSE_NO_GPU;
    if (verdict->unbuilt)
        return CAUSE_NOT_BUILT;
    if (verdict->error)
        return outcome_cause(verdict, verdict->error);
    return verdict->trouble || !verdict->gpus.count ? CAUSE_UNAVAILABLE : CAUSE_NONE;
}

Cause verdict_cause(const Verdict *verdict) {
    Cause worst = whole_run_cause(verdict);
    VEC_EACH (gpu, &verdict->gpus) {
        Cause cause = verdict_gpu_cause(verdict, gpu);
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

Grade verdict_grade(const Verdict *verdict) {
    return cause_grade(verdict_cause(verdict));
}

bool cause_is_targets(Cause cause) {
    return cause == CAUSE_NO_CODE || cause == CAUSE_PTX_TOO_NEW || cause == CAUSE_NO_JIT;
}

static bool cause_is_final(Cause cause) {
    return cause == CAUSE_NONE || cause == CAUSE_NO_CODE || cause == CAUSE_PTX_TOO_NEW ||
           cause == CAUSE_OLD_DRIVER;
}

bool verdict_is_final(const Verdict *verdict) {
    bool final = cause_is_final(whole_run_cause(verdict));
    VEC_EACH (gpu, &verdict->gpus)
        final = final && cause_is_final(verdict_gpu_cause(verdict, gpu));
    return final;
}

bool verdict_stands(const Verdict *verdict, uint64_t now) {
    unsigned doublings = verdict->tries ? verdict->tries - 1 : 0;
    uint64_t life = (uint64_t)FIRST_RETRY_SECONDS
                    << (doublings < MOST_DOUBLINGS ? doublings : MOST_DOUBLINGS);
    // Hosts that share a home may disagree about the time, in either direction.
    uint64_t age = now > verdict->time ? now - verdict->time : verdict->time - now;
    return verdict_is_final(verdict) || age < life;
}
