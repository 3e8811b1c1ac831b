// --smoke: a run on demand, whatever the smoke setting and the saved result say.
#include "commands/commands.h"
#include "facts/gpu.h"
#include "smoke/run.h"

enum { EXIT_SKIPPED = 77 }; // as Automake, Meson and CTest's users know it

static int report(const SmokeConfig *config, const SmokeResult *result) {
    SmokeAdvice advice = advice_for(config, result);
    Cause cause = result_cause(result);
    if (cause == CAUSE_NONE) {
        printf("passed: %s\n", advice.summary);
        return 0;
    }
    if (cause == CAUSE_NO_GPU || cause == CAUSE_UNAVAILABLE) {
        message_note("%s", advice.summary);
        return EXIT_SKIPPED;
    }
    message_error("%s", advice.summary);
    message_note("%s", advice.remedy);
    return 1;
}

int smoke_command(Strings arguments) {
    if (arguments.count && text_equal(arguments.items[0], SMOKE_CHILD_ARGUMENT))
        return smoke_run_main(strings_after(arguments, 1));
    Setup *setup = setup_load(arguments);
    message_fatal_if(setup->settings_error);
    message_fatal_if(setup_find_toolkit(setup));

    Plan plan;
    const char *error = setup_plan(setup, &plan);
    // `arch = native` cannot be planned without a GPU, and that is no failure here.
    if (error && setup->settings.arch && gpu_query(&setup->toolkit).absent) {
        message_note("%s", error);
        return EXIT_SKIPPED;
    }
    message_fatal_if(error);
    SmokeConfig config = smoke_config(&plan, gpu_driver());
    SmokeResult result = smoke_run(&config);
    return report(&config, &result);
}
