// The smoke run's saved results and records, and the build files and headers that it reads.
#include <stdlib.h>

#include "base/arena.h"
#include "facts/host.h"
#include "smoke/build_folder.h"
#include "smoke/run.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check_result(const char *text, Targets targets) {
    SmokeResult result = result_read(text);
    const char *saved = result_text(&result);
    SmokeResult again = result_read(saved);
    if (!text_equal(result_text(&again), saved) || result_cause(&again) != result_cause(&result))
        abort();
    result_is_current(&result, 1800000000);

    Settings settings = {0};
    Toolkit toolkit = {.version = {13, 0, 0}, .architectures = STRINGS("75", "90", "90a")};
    SmokeConfig config = {&settings, &toolkit, .targets = targets, .target_names = text};
    SmokeAdvice advice = advice_for(&config, &result);
    if (!advice.summary || !advice.remedy != (result_grade(&result) == GRADE_PASS))
        abort();
}

static void check_record(Strings fields) {
    FolderRecord record;
    if (!folder_record_read(fields, &record))
        return;
    target_names_run_on(record.target_names, (WantedGpu){90, true});
    FolderRecord again;
    if (!folder_record_read(folder_record_fields(&record), &again) ||
        again.evidence.count != record.evidence.count)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    ArenaMark start = arena_mark();
    const char *text = text_copy((const char *)bytes, size);
    Targets targets = {0};
    targets_find_in(text, &targets);
    check_result(text, targets);
    check_record(text_split(text, "\n"));
    host_limits_text(host_limits_parse(text), HOST_MSVC);
    arena_release(start);
    return 0;
}
