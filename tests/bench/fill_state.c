// fill_state FILES: leaves the history and events that a build of so many files would.
#include <stdlib.h>

#include "base/arena.h"
#include "base/text.h"
#include "os/env.h"
#include "schedule/events.h"
#include "schedule/history.h"
#include "state/record.h"

int main(int argc, char **argv) {
    const char *state = env_get("NVCC_SHIM_STATE_DIR");
    uint64_t files = argc == 2 ? strtoull(argv[1], NULL, 10) : 0;
    Strings steps = STRINGS("cudafe++", "cicc compute_80", "ptxas sm_80", "host compile");
    for (uint64_t file = 0; file < files; file++) {
        ArenaMark before = arena_mark();
        const char *source = text_format("src/%llu.cu", (unsigned long long)file);
        VEC_EACH (step, &steps) {
            history_learn(state, history_key(source, 0, *step), 1, (Curve){200, 1, 2});
            StepEvent entry = {files, file, .ended = (double)file, .ran = 2,
                               .peak_bytes = 200 << 20};
            record_set_text(entry.source, sizeof entry.source, source);
            record_set_text(entry.step, sizeof entry.step, *step);
            events_append(state, &entry);
        }
        arena_release(before);
    }
    return 0;
}
