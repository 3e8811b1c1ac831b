// What the smoke stage adds to a compile once its result is saved, or with no GPU.
//
//     smoke_cost [NVCC_ARGS]
//
// Each sample is a new process that plans the call as the shim does and then times the stage's only
// run, so page faults and cold caches count. Compile once through the shim with the same arguments
// first, or the result will not be there.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "os/child.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/message.h"
#include "smoke/smoke.h"

enum { SAMPLES = 501 };

static void plan_compile(Strings arguments, Settings *settings, Plan *plan) {
    Toolkit toolkit;
    const char *error = settings_load(FOR_BUILD, settings);
    if (!error)
        error = toolkit_find(settings, NULL, &toolkit);
    if (!error)
        error = plan_make(settings, &toolkit, (Invocation){.arguments = arguments}, NULL, plan);
    if (error)
        message_fatal("%s", error);
}

static int ascending(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

static int sample(Strings arguments) {
    Settings settings;
    Plan plan;
    plan_compile(arguments, &settings, &plan);
    clock_nanoseconds(); // its own first call is not the stage's
    uint64_t start = clock_nanoseconds();
    smoke_require(&plan);
    smoke_finish(smoke_begin(&plan));
    printf("%" PRIu64 "\n", clock_nanoseconds() - start);
    return 0;
}

int main(int argc, char **argv) {
    Strings arguments = os_start(argc, argv);
    if (arguments.count && text_equal(arguments.items[0], "--sample"))
        return sample(strings_after(arguments, 1));
    if (!arguments.count)
        arguments = STRINGS("-c", "kernel.cu");

    Strings command = STRINGS(env_own_path(), "--sample");
    strings_append(&command, arguments);
    Settings settings;
    Plan plan;
    plan_compile(arguments, &settings, &plan);
    const char *state = smoke_describe(&plan);
    if (text_starts_with(state, "due"))
        message_fatal("no result is saved: run nvcc-shim --smoke with the same arguments");

    double microseconds[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        Answer answer = process_ask(command, -1);
        if (!answer.succeeded)
            message_fatal("a sample failed: %s", buffer_text(answer.errors));
        microseconds[i] = strtod(buffer_text(answer.output), NULL) / 1000;
    }
    qsort(microseconds, SAMPLES, sizeof *microseconds, ascending);
    printf("smoke: %s\nmicroseconds in %d processes: median %.1f, 90th percentile %.1f\n", state,
           SAMPLES, microseconds[SAMPLES / 2], microseconds[SAMPLES * 9 / 10]);
    return 0;
}
