#include "run/stubs.h"

#include "facts/kernel_scan.h"
#include "os/file.h"
#include "os/message.h"
#include "run/aliases.h"

// On cudafe++ and cicc, this is all that -static-global-template-stub=true changes.
static const char static_stub_flag[] = "--static-host-stub";

// The front end runs first and decides for the whole file, so that every step agrees.
static bool needs_weak_stubs(const JournalEntry *step) {
    Journal journal = *step->host_source ? (Journal){0} : journal_read();
    VEC_EACH (entry, &journal)
        if (*entry->host_source && text_equal(entry->source, step->source))
            return entry->weak_stubs;
    return kernel_scan((ScanInput){.path = step->input}).count;
}

Strings stubs_before_step(const Briefing *briefing, JournalEntry *entry, Strings argv) {
    entry->weak_stubs = briefing->has_stub_work && briefing->settings.stub_mode == STUB_PER_FILE &&
                        strings_contain(argv, static_stub_flag) && needs_weak_stubs(entry);
    Strings kept = {0};
    VEC_EACH (word, &argv)
        if (!entry->weak_stubs || !text_equal(*word, static_stub_flag))
            strings_push(&kept, *word);
    return kept;
}

static bool add_aliases(const char *object, LocalFunctions offered, JournalEntry *entry) {
    Strings names = STRINGS(entry->aliases);
    VEC_EACH (function, &offered)
        strings_push(&names, function->alias);
    entry->aliases = text_join(names, " ");
    if (!offered.count || os_object_add_aliases(object, offered))
        return true;
    message_error("cannot add the kernels' aliases to %s; is the disk full?", object);
    file_remove(object);
    return false;
}

static LocalFunctions candidates_in(const char *object) {
    return file_is_regular(object) ? aliases_find_candidates(object) : (LocalFunctions){0};
}

bool stubs_after_step(const Briefing *briefing, JournalEntry *entry, const char *object) {
    if (!briefing->has_stub_work || briefing->settings.stub_mode != STUB_AUTO)
        return true;
    Journal journal = journal_read();
    Kernels kernels = {0};
    VEC_EACH (front_end, &journal)
        if (text_equal(front_end->host_source, entry->input))
            kernels = kernel_scan((ScanInput){.path = front_end->input});
    return !kernels.count ||
           add_aliases(object, aliases_choose(candidates_in(object), kernels), entry);
}

bool stubs_after_call(const Plan *plan, JournalEntry *entry) {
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
        written &= add_aliases(object, aliases_choose(candidates, kernels), entry);
    }
    return written;
}
