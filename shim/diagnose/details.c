#include "diagnose/details.h"

#include <string.h>

#include "base/arena.h"

// The first word in quotation marks, or "".
static const char *quoted_word(const char *line) {
    const char *open = strchr(line, '\'');
    return open ? text_copy(open + 1, strcspn(open + 1, "'")) : "";
}

static void tell_architecture(const char *line, const Plan *plan, Advice *advice) {
    const char *number = strchr(quoted_word(line), '_');
    if (!plan || !number || !plan->toolkit.architectures.count)
        return;
    advice->cause = text_format("this nvcc cannot build for sm%s; its targets are %s", number,
                                text_join(plan->toolkit.architectures, " "));
}

static void tell_other_toolkits(const char *line, const Plan *plan, Advice *advice) {
    (void)line;
    Toolkits toolkits = plan ? toolkit_list(plan->settings) : (Toolkits){0};
    VEC_EACH (other, &toolkits)
        if (!text_equal(other->nvcc, plan->toolkit.nvcc))
            advice->cause = text_format("%s; %s leads to CUDA %s in %s", advice->cause,
                                        other->found_by, version_text(other->version), other->root);
}

static void tell_nothing(const char *line, const Plan *plan, Advice *advice) {
    (void)line, (void)plan, (void)advice;
}

static const struct Detail {
    const char *name;
    void (*tell)(const char *line, const Plan *plan, Advice *advice);
} details[] = {
    {"architecture", tell_architecture}, {"other-toolkits", tell_other_toolkits},
    {"stray-input", tell_nothing},       {"swallowed-flag", tell_nothing},
    {"unknown-option", tell_nothing},
};

static const struct Detail *find_detail(const char *name) {
    for (size_t i = 0; i < COUNT_OF(details); i++)
        if (text_equal(details[i].name, name))
            return &details[i];
    return NULL;
}

bool details_exist(const char *name) {
    return find_detail(name) != NULL;
}

Advice details_advise(const Finding *finding, const Plan *plan) {
    const Diagnosis *diagnosis = finding->diagnosis;
    Advice advice = {.cause = diagnosis->cause, .remedy = diagnosis->remedy};
    VEC_EACH (offer, &diagnosis->offers)
        strings_push(&advice.offers, text_format("NVCC_SHIM_ENABLE=%s", *offer));
    const struct Detail *detail = find_detail(diagnosis->detail);
    if (detail)
        detail->tell(finding->excerpt, plan, &advice);
    return advice;
}
