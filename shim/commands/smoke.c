// --smoke: a run on demand, whatever the smoke setting and the saved verdict say.
#include <stdio.h>

#include "commands/commands.h"
#include "facts/gpu.h"
#include "os/handoff.h"
#include "os/message.h"
#include "smoke/advice.h"
#include "smoke/trial.h"

enum { EXIT_SKIPPED = 77 }; // as Automake, Meson and CTest's users know it

static int report(const Recipe *recipe, const Verdict *verdict) {
    Advice advice = advice_for(recipe, verdict);
    Cause cause = verdict_cause(verdict);
    if (cause == CAUSE_NONE) {
        printf("passed: %s\n", advice.finding);
        return 0;
    }
    if (cause == CAUSE_NO_GPU || cause == CAUSE_UNAVAILABLE) {
        message_note("%s", advice.finding);
        return EXIT_SKIPPED;
    }
    message_error("%s", advice.finding);
    message_note("%s", advice.remedy);
    return 1;
}

int smoke_command(Strings arguments) {
    if (arguments.count && text_equal(arguments.items[0], TRIAL_ARGUMENT))
        return trial_main(strings_after(arguments, 1));
    Settings settings;
    message_fatal_if(settings_load(FOR_INSPECTION, &settings));
    Invocation invocation = invocation_read(arguments, &settings);
    Toolkit toolkit;
    message_fatal_if(toolkit_find(&settings, invocation.nvcc, &toolkit));

    Plan plan;
    const char *error = recipe_plan(&settings, &toolkit, invocation.arguments, &plan);
    // `arch = native` cannot be planned without a GPU, and that is no failure here.
    if (error && settings.arch && gpu_census(&toolkit).absent) {
        message_note("%s", error);
        return EXIT_SKIPPED;
    }
    message_fatal_if(error);
    Recipe recipe = recipe_make(&plan, gpu_driver());
    Verdict verdict = trial_run(&recipe);
    return report(&recipe, &verdict);
}
