// The smoke run's saved verdicts and notes, and the build files and headers that it reads.
#include <stdlib.h>

#include "base/arena.h"
#include "facts/host.h"
#include "smoke/advice.h"
#include "smoke/code.h"
#include "smoke/project.h"
#include "state/store.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check_verdict(const char *text, Strings codes) {
    Verdict verdict;
    if (!verdict_parse(text, &verdict))
        verdict = verdict_read_lines(text);
    const char *saved = verdict_text(&verdict);
    Verdict again;
    if (!verdict_parse(saved, &again) || !text_equal(verdict_text(&again), saved) ||
        verdict_cause(&again) != verdict_cause(&verdict))
        abort();
    verdict_stands(&verdict, 1800000000);

    Settings settings = {0};
    Toolkit toolkit = {.version = {13, 0, 0}, .architectures = STRINGS("75", "90", "90a")};
    Recipe recipe = {.settings = &settings, .toolkit = &toolkit, .codes = codes};
    Advice advice = advice_for(&recipe, &verdict);
    if (!advice.finding || !advice.remedy != (verdict_grade(&verdict) == GRADE_PASS))
        abort();
}

static void check_note(const char *bytes, size_t size) {
    Note note;
    if (!note_decode(bytes, size, &note))
        return;
    codes_run_on(note.codes, 90, true);
    Buffer saved = note_encode(&note);
    Note again;
    if (!note_decode(saved.items, saved.count, &again) || again.excuse.count != note.excuse.count)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    ArenaMark start = arena_mark();
    const char *text = text_copy((const char *)bytes, size);
    Strings codes = {0};
    codes_find(text, &codes);
    check_verdict(text, codes);
    check_note(text, size);
    // With a right checksum, which a fuzzer would never find.
    Buffer sealed = store_encode(0, text_split(text, "\n"));
    check_note(sealed.items, sealed.count);
    host_limits_text(host_limits_parse(text), HOST_MSVC);
    arena_release(start);
    return 0;
}
