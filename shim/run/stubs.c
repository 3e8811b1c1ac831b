// The part of the rule `stub-mode` that waits for the run, because it needs the preprocessed source
// or the object.
#include "facts/kernel_scan.h"
#include "run/internal.h"

// On cudafe++ and cicc, this is all that -static-global-template-stub=true changes.
static const char static_stub_flag[] = "--static-host-stub";

// The front end runs first and decides for the whole file, so that every step agrees.
static bool needs_weak_stubs(const NvccStep *step) {
    FinishedSteps earlier = step->tool == TOOL_FRONT_END ? (FinishedSteps){0} : call_file_read();
    VEC_EACH (finished, &earlier)
        if (finished->step.tool == TOOL_FRONT_END &&
            text_equal(finished->step.source, step->source))
            return finished->weak_stubs;
    return kernel_scan((ScanInput){.path = step->input}).count;
}

Strings stubs_before_step(const CallInfo *info, FinishedStep *current) {
    Strings argv = current->step.argv;
    current->weak_stubs = info->has_stub_work && info->settings.stub_mode == STUB_PER_FILE &&
                          strings_contain(argv, static_stub_flag) &&
                          needs_weak_stubs(&current->step);
    Strings kept = {0};
    VEC_EACH (word, &argv)
        if (!current->weak_stubs || !text_equal(*word, static_stub_flag))
            strings_push(&kept, *word);
    return kept;
}

static bool add_aliases(const char *object, LocalFunctions offered, Strings *aliases) {
    VEC_EACH (function, &offered)
        strings_push(aliases, function->alias);
    if (!offered.count || os_object_add_aliases(object, offered))
        return true;
    message_error("cannot add the kernels' aliases to %s; is the disk full?", object);
    file_remove(object);
    return false;
}

static LocalFunctions candidates_in(const char *object) {
    return file_is_regular(object) ? aliases_find_candidates(object) : (LocalFunctions){0};
}

bool stubs_after_step(const CallInfo *info, FinishedStep *host) {
    if (!info->has_stub_work || info->settings.stub_mode != STUB_AUTO)
        return true;
    FinishedSteps earlier = call_file_read();
    Kernels kernels = {0};
    VEC_EACH (finished, &earlier)
        if (finished->step.tool == TOOL_FRONT_END &&
            text_equal(finished->step.output, host->step.input))
            kernels = kernel_scan((ScanInput){.path = finished->step.input});
    const char *object = host->step.output;
    return !kernels.count ||
           add_aliases(object, aliases_choose(candidates_in(object), kernels), &host->aliases);
}

bool stubs_after_call(const Plan *plan, Strings *aliases) {
    Strings cuda_sources = job_cuda_sources(&plan->command);
    bool written = true;
    for (size_t i = 0;
         plan->has_stub_work && i < plan->job.outputs.count && i < plan->job.sources.count; i++) {
        const char *object = plan->job.outputs.items[i];
        LocalFunctions candidates = candidates_in(object);
        if (!candidates.count || !strings_contain(cuda_sources, plan->job.sources.items[i]))
            continue;
        Kernels kernels = kernel_scan(preprocess_for_host(
            &plan->toolkit, &plan->command, plan->environment, plan->job.sources.items[i]));
        written &= add_aliases(object, aliases_choose(candidates, kernels), aliases);
    }
    return written;
}
