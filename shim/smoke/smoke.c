// Decides, for each compile, whether to run the smoke kernel and whether to speak.
#include "smoke/smoke.h"

#include <stdlib.h>
#include <string.h>

#include "facts/gpu.h"
#include "os/file.h"
#include "os/machine.h"
#include "os/message.h"
#include "smoke/advice.h"
#include "smoke/project.h"
#include "smoke/store.h"
#include "smoke/trial.h"
#include "state/folder.h"

enum {
    PATIENCE_MS = 15 * 1000, // after which a finished compile no longer waits for its trial
    POLL_MS = 25,
    QUIET_SECONDS = 24 * 60 * 60,
    MEMORY_NEEDED = 512 << 20, // a trial has no seat with the scheduler
};

// What smoke_begin leaves for smoke_finish.
static struct {
    enum { SETTLED, WATCHING, TRYING } stage;
    Recipe recipe;
    Project project;
    Trial trial;
    int locks;
} call;

static const char *why_exempt(const Plan *plan) {
    if (plan->settings->smoke == SMOKE_OFF)
        return "off";
    if (plan->is_probe)
        return "none in a build system's probe";
    if (plan->job.kind != CALL_COMPILE || !recipe_applies(plan))
        return "none: this call puts no kernel in a program";
    return NULL;
}

static bool load_verdict(const Recipe *recipe, Verdict *verdict) {
    return store_read_verdict(recipe->settings->state_dir, recipe->key, verdict) &&
           verdict_stands(verdict, store_now());
}

typedef enum { RIGHT_TO_TRY, RIGHT_TO_SPEAK } Right;

static uint32_t lock_number(Right right) {
    return (uint32_t)(call.recipe.key >> 34) * 2 + right;
}

static LockResult claim(Right right) {
    if (call.locks < 0)
        call.locks = state_open(call.recipe.settings->ledger_dir, "smoke.lock");
    return call.locks < 0 ? LOCK_UNSUPPORTED : os_try_lock(call.locks, lock_number(right));
}

static void release(Right right) {
    if (call.locks >= 0)
        os_unlock(call.locks, lock_number(right));
}

static bool write_warning(Advice advice) {
    return message_uncached("warning", advice.finding) && message_uncached("note", advice.remedy);
}

// Once for a configuration. A folder that first meets it a day later is told too.
static void warn_once(const Verdict *verdict) {
    if (claim(RIGHT_TO_SPEAK) == LOCK_BUSY)
        return;
    const char *root = call.recipe.settings->state_dir;
    const char *name = store_name(call.recipe.key + verdict_grade(verdict), "said");
    Buffer said = {0};
    uint64_t now = store_now();
    bool is_known = state_read(root, name, &said) &&
                    now < strtoull(buffer_text(said), NULL, 10) + QUIET_SECONDS;
    if (!is_known && write_warning(advice_for(&call.recipe, verdict))) {
        const char *time = text_format("%llu", (unsigned long long)now);
        smoke_store_write(root, name, time, strlen(time));
        is_known = true;
    }
    if (is_known && verdict_grade(verdict) == GRADE_FAIL)
        project_mark_told(&call.project);
    release(RIGHT_TO_SPEAK);
}

static void warn_of_failure(const Verdict *verdict) {
    if (verdict_grade(verdict) == GRADE_FAIL && !call.project.note.told &&
        message_uncached_stream() >= 0 && !project_excuses(&call.project, verdict))
        warn_once(verdict);
}

static bool has_memory_to_spare(void) {
    Machine machine = os_machine("");
    return os_available_memory(&machine) >= MEMORY_NEEDED;
}

static void begin_beside(void) {
    // With nowhere to keep a verdict, every compile would run the kernel.
    if (!call.project.is_saved)
        return;
    Verdict verdict;
    if (load_verdict(&call.recipe, &verdict)) {
        warn_of_failure(&verdict);
        return;
    }
    call.stage = WATCHING;
    if (claim(RIGHT_TO_TRY) != LOCK_TAKEN)
        return;
    // Another compile may have finished its trial since the look above.
    if (load_verdict(&call.recipe, &verdict) || !has_memory_to_spare()) {
        release(RIGHT_TO_TRY);
        return;
    }
    call.stage = TRYING;
    trial_start(&call.trial, &call.recipe);
}

// From the state folder, from another compile's trial, or from one of this compile's own.
static Verdict obtain_verdict(void) {
    Verdict verdict;
    for (int waited_ms = 0; !load_verdict(&call.recipe, &verdict); waited_ms += POLL_MS) {
        if (claim(RIGHT_TO_TRY) != LOCK_BUSY) {
            if (!load_verdict(&call.recipe, &verdict))
                verdict = trial_run(&call.recipe);
            release(RIGHT_TO_TRY);
            break;
        }
        if (waited_ms > TRIAL_FULL_TIME_MS)
            return (Verdict){.trouble = "another compile's run of it has not ended"};
        if (os_wait(NULL, NULL, POLL_MS) == WAIT_CANCELLED)
            os_end_cancelled();
    }
    return verdict;
}

static bool require_pass(void) {
    Verdict verdict = obtain_verdict();
    Grade grade = verdict_grade(&verdict);
    if (grade == GRADE_UNKNOWN)
        warn_once(&verdict);
    if (grade == GRADE_PASS || grade == GRADE_UNKNOWN || project_excuses(&call.project, &verdict))
        return true;
    Advice advice = advice_for(&call.recipe, &verdict);
    message_error("%s", advice.finding);
    message_note("%s", advice.remedy);
    return false;
}

bool smoke_begin(const Plan *plan) {
    call.stage = SETTLED;
    call.locks = -1;
    if (why_exempt(plan))
        return true;
    bool required = plan->settings->smoke == SMOKE_REQUIRE;
    Driver driver = gpu_driver();
    if (!driver.present && !required)
        return true;
    call.recipe = recipe_make(plan, driver);
    call.project = project_enter(plan, &call.recipe);
    if (required)
        return require_pass();
    begin_beside();
    return true;
}

void smoke_finish(void) {
    Verdict verdict;
    if (call.stage == TRYING) {
        bool ended = trial_await(&call.trial, PATIENCE_MS, &verdict);
        release(RIGHT_TO_TRY);
        if (ended)
            warn_of_failure(&verdict);
    } else if (call.stage == WATCHING && load_verdict(&call.recipe, &verdict)) {
        warn_of_failure(&verdict);
    }
    call.stage = SETTLED;
}

const char *smoke_describe(const Plan *plan) {
    const char *exemption = why_exempt(plan);
    if (exemption)
        return exemption;
    if (!plan->toolkit.root)
        return "none with assumed facts";
    bool required = plan->settings->smoke == SMOKE_REQUIRE;
    Driver driver = gpu_driver();
    if (!driver.present)
        return required ? "required, but no NVIDIA driver is in sight" : "none: no NVIDIA driver";
    Recipe recipe = recipe_make(plan, driver);
    Verdict verdict;
    if (!load_verdict(&recipe, &verdict))
        return required ? "due, before the compile" : "due, beside the compile";
    static const char *const words[] = {[GRADE_PASS] = "passed",
                                        [GRADE_NO_GPU] = "none",
                                        [GRADE_UNKNOWN] = "unknown",
                                        [GRADE_FAIL] = "failed"};
    return text_format("%s: %s", words[verdict_grade(&verdict)],
                       advice_for(&recipe, &verdict).finding);
}
