#include "smoke/smoke.h"

#include "facts/gpu.h"
#include "smoke/build_folder.h"

enum {
    LONGEST_WAIT_MS = 15 * 1000, // after which a finished compile no longer waits for its run
    POLL_MS = 25,
    QUIET_SECONDS = 24 * 60 * 60, // between two warnings about one configuration
    MEMORY_NEEDED = 512 << 20,    // free, since the scheduler does not count a smoke run
};

// Each configuration has one lock for each of these.
typedef enum { TASK_RUN, TASK_WARN } SmokeTask;

struct SmokeCheck {
    SmokeConfig config;
    BuildFolder build;
    int lock_file;
    SmokeRun *run; // NULL unless this compile has one going beside it
};

static const char *why_exempt(const Plan *plan) {
    if (plan->settings->smoke == SMOKE_OFF)
        return "off";
    if (plan->is_probe)
        return "none in a build system's probe";
    // A program picks among cubins and PTX files by itself, so one for another GPU means nothing.
    if (plan->job.kind != CALL_COMPILE || !plan->job.device_passes ||
        !job_makes_host_code(&plan->command))
        return "none: this call puts no kernel in a program";
    return NULL;
}

static bool load_result(const SmokeConfig *config, SmokeResult *result) {
    return result_load(config->settings->state_dir, config->key, result) &&
           result_is_current(result, (uint64_t)clock_date());
}

static uint32_t lock_number(const SmokeCheck *check, SmokeTask task) {
    return (uint32_t)(check->config.key >> 34) * 2 + task;
}

static LockResult lock(SmokeCheck *check, SmokeTask task) {
    if (check->lock_file < 0)
        check->lock_file = state_open(check->config.settings->ledger_dir, "smoke.lock");
    return check->lock_file < 0 ? LOCK_UNSUPPORTED
                                : os_try_lock(check->lock_file, lock_number(check, task));
}

static void unlock(const SmokeCheck *check, SmokeTask task) {
    if (check->lock_file >= 0)
        os_unlock(check->lock_file, lock_number(check, task));
}

// Once for a configuration. A folder that first meets it a day later is told too.
static void warn_once(SmokeCheck *check, const SmokeResult *result) {
    if (lock(check, TASK_WARN) == LOCK_BUSY)
        return;
    Store store = {{check->config.settings->state_dir}};
    StoreKey key = {"smoke-warned", check->config.key + result_grade(result), 0};
    Strings last_time = store_read(store, key);
    bool is_known =
        last_time.count && clock_date() < strtod(last_time.items[0], NULL) + QUIET_SECONDS;
    SmokeAdvice advice = advice_for(&check->config, result);
    if (!is_known && message_uncached("warning", advice.summary) &&
        message_uncached("note", advice.remedy)) {
        store_write(store, key, STRINGS(text_format("%.0f", clock_date())));
        is_known = true;
    }
    if (is_known && result_grade(result) == GRADE_FAIL) {
        check->build.record.was_warned = true;
        build_folder_save(&check->build);
    }
    unlock(check, TASK_WARN);
}

static void warn_of_failure(SmokeCheck *check, const SmokeResult *result) {
    if (result_grade(result) == GRADE_FAIL && !check->build.record.was_warned &&
        message_uncached_stream() >= 0 && !build_folder_covers_failure(&check->build, result))
        warn_once(check, result);
}

// From the store, from another compile's run, or from one of this compile's own.
static SmokeResult obtain_result(SmokeCheck *check) {
    SmokeResult result;
    for (int waited_ms = 0; !load_result(&check->config, &result); waited_ms += POLL_MS) {
        if (lock(check, TASK_RUN) != LOCK_BUSY) {
            if (!load_result(&check->config, &result))
                result = smoke_run(&check->config);
            unlock(check, TASK_RUN);
            break;
        }
        if (waited_ms > SMOKE_TIME_LIMIT_MS)
            return (SmokeResult){.trouble = "another compile's run of it has not ended"};
        if (os_wait(NULL, NULL, POLL_MS) == WAIT_CANCELLED)
            os_end_cancelled();
    }
    return result;
}

bool smoke_require(const Plan *plan) {
    if (plan->settings->smoke != SMOKE_REQUIRE || why_exempt(plan))
        return true;
    SmokeCheck check = {.config = smoke_config(plan, gpu_driver()), .lock_file = -1};
    build_folder_open(plan, &check.config, &check.build);
    SmokeResult result = obtain_result(&check);
    Grade grade = result_grade(&result);
    if (grade == GRADE_UNKNOWN)
        warn_once(&check, &result);
    if (grade == GRADE_PASS || grade == GRADE_UNKNOWN ||
        build_folder_covers_failure(&check.build, &result))
        return true;
    SmokeAdvice advice = advice_for(&check.config, &result);
    message_error("%s", advice.summary);
    message_note("%s", advice.remedy);
    return false;
}

// Returns NULL, or why this compile does not start one.
static const char *start_run(SmokeCheck *check) {
    if (lock(check, TASK_RUN) != LOCK_TAKEN)
        return "another compile holds the lock, or there are no file locks";
    SmokeResult result;
    Machine machine = os_machine("");
    bool is_done = load_result(&check->config, &result);
    if (is_done || os_available_memory(&machine) < MEMORY_NEEDED) {
        unlock(check, TASK_RUN);
        return is_done ? "another compile has just done it" : "too little memory is available";
    }
    check->run = NEW(SmokeRun);
    smoke_run_start(check->run, &check->config);
    return NULL;
}

SmokeCheck *smoke_begin(const Plan *plan) {
    if (plan->settings->smoke != SMOKE_WARN || why_exempt(plan))
        return NULL;
    Driver driver = gpu_driver();
    if (!driver.present)
        return NULL;
    SmokeCheck *check = NEW(SmokeCheck);
    *check = (SmokeCheck){.config = smoke_config(plan, driver), .lock_file = -1};
    if (!build_folder_open(plan, &check->config, &check->build)) {
        debug_log("smoke: no run, since every compile would repeat it without a state folder");
        return NULL;
    }
    SmokeResult result;
    if (load_result(&check->config, &result)) {
        warn_of_failure(check, &result);
        return NULL;
    }
    const char *obstacle = start_run(check);
    if (obstacle)
        debug_log("smoke: no run, since %s", obstacle);
    return check;
}

void smoke_finish(SmokeCheck *check) {
    if (!check)
        return;
    SmokeResult result;
    bool has_result = check->run ? smoke_run_wait(check->run, LONGEST_WAIT_MS, &result)
                                 : load_result(&check->config, &result);
    if (check->run)
        unlock(check, TASK_RUN);
    if (has_result)
        warn_of_failure(check, &result);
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
    SmokeConfig config = smoke_config(plan, driver);
    SmokeResult result;
    if (!load_result(&config, &result))
        return required ? "due, before the compile" : "due, beside the compile";
    static const char *const words[] = {[GRADE_PASS] = "passed",
                                        [GRADE_NO_GPU] = "none",
                                        [GRADE_UNKNOWN] = "unknown",
                                        [GRADE_FAIL] = "failed"};
    return text_format("%s: %s", words[result_grade(&result)],
                       advice_for(&config, &result).summary);
}
