#include "diagnose/details.h"

#include <string.h>

#include "base/arena.h"
#include "os/file.h"
#include "rules/rules.h"

// The first word in quotation marks, straight or curly, or "".
static const char *quoted_word(const char *line) {
    const char *curly = strstr(line, "\xE2\x80\x98");
    const char *straight = strchr(line, '\'');
    const char *word = curly ? curly + 3 : straight ? straight + 1 : "";
    return text_copy(word, strcspn(word, "'\xE2"));
}

static void tell_architecture(const char *line, const Plan *plan, Advice *advice) {
    const char *number = strchr(quoted_word(line), '_');
    if (!plan || !number || !plan->toolkit.architectures.count)
        return;
    advice->cause = text_format("this nvcc cannot build for sm%s; its targets are %s", number,
                                text_join(plan->toolkit.architectures, " "));
    if (plan->settings->arch)
        advice->remedy =
            text_format("change the `arch` setting, which is %s", plan->settings->arch);
}

static void tell_other_toolkits(const char *line, const Plan *plan, Advice *advice) {
    (void)line;
    Toolkits toolkits = plan ? toolkit_list(plan->settings) : (Toolkits){0};
    VEC_EACH (other, &toolkits)
        if (!text_equal(other->nvcc, plan->toolkit.nvcc))
            advice->cause = text_format("%s; %s leads to CUDA %s in %s", advice->cause,
                                        other->found_by, version_text(other->version), other->root);
}

static void tell_stray_input(const char *line, const Plan *plan, Advice *advice) {
    (void)line;
    if (!plan)
        return;
    const Argument *before = NULL;
    VEC_EACH (argument, &plan->command.arguments) {
        if (argument->kind == ARGUMENT_INPUT && !file_is_regular(argument->value)) {
            advice->cause =
                text_format("nvcc took '%s'%s for a second input", argument->value,
                            before ? text_format(", after %s,", argument_text(before)) : "");
            return;
        }
        before = argument;
    }
    advice->cause = "the command has several inputs, and -o can name the output of only one";
}

// Without such an option, a missing main is an ordinary error.
static void tell_swallowed_flag(const char *line, const Plan *plan, Advice *advice) {
    (void)line;
    if (!plan)
        return;
    advice->cause = NULL;
    VEC_EACH (argument, &plan->command.arguments) {
        const char *value = argument->value_word.text;
        if (value && value[0] == '-' &&
            options[option_read(value, plan->toolkit.version).id].traits & SETS_PHASE)
            advice->cause =
                text_format("%s has no value and took %s for one, so nvcc went on to link",
                            argument->word.text, value);
    }
}

// The host compiler's complaint about a flag that was meant for it needs no note.
static bool was_given_to_nvcc(const char *word, const Plan *plan) {
    VEC_EACH (argument, &plan->command.arguments)
        if (argument->kind != ARGUMENT_OPTION && text_equal(argument->word.text, word))
            return true;
    return false;
}

static void tell_unknown_option(const char *line, const Plan *plan, Advice *advice) {
    const char *word = quoted_word(line);
    const char *name = text_copy(word, strcspn(word, "="));
    // Every short name is close to some other.
    const char *nearest = strlen(name) > 3 ? text_nearest(name, option_spellings()) : NULL;
    if (plan && !strstr(line, "nvcc fatal") && !(nearest && was_given_to_nvcc(word, plan)))
        advice->cause = NULL;
    if (!nearest || !advice->cause)
        return;
    const Option *option = &options[option_read(nearest, (Version){0}).id];
    if (!text_equal(nearest, name)) {
        advice->cause = text_format("nvcc has no option %s", name);
        advice->remedy = text_format("did you mean %s?", nearest);
    } else if (option->since || option->until) {
        bool is_gone = !option->since || (plan && option->until &&
                                          version_number(plan->toolkit.version) > option->until);
        unsigned bound = is_gone ? option->until : option->since;
        advice->cause = text_format("this toolkit does not have %s", name);
        advice->remedy = text_format("remove it, or use CUDA %u.%u%s", bound / 1000, bound % 1000,
                                     is_gone ? "" : " or later");
    }
}

static void tell_slip(const char *line, const Plan *plan, Advice *advice) {
    if (!option_typo_for(quoted_word(line)))
        return;
    tell_unknown_option(line, plan, advice);
    advice->repair = NULL;
}

static const struct Detail {
    const char *name;
    void (*tell)(const char *line, const Plan *plan, Advice *advice);
} details[] = {
    {"architecture", tell_architecture},     {"other-toolkits", tell_other_toolkits},
    {"stray-input", tell_stray_input},       {"swallowed-flag", tell_swallowed_flag},
    {"unknown-option", tell_unknown_option}, {"slip", tell_slip},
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

// Tries the rule on a copy of the command, so that no note offers one that would do nothing.
static bool would_change(const char *rule_name, const Plan *plan) {
    const Rule *rule = rules_find(plan->rules, rule_name);
    if (!rule || rule_is_on(rule, plan->settings))
        return false;
    Command command = command_copy(&plan->command);
    Call call = plan_call(plan, &command);
    call.is_explained = true;
    rule_apply(rule, &call);
    return call.changes.count > 0;
}

Advice details_advise(const Finding *finding, const Plan *plan) {
    const Diagnosis *diagnosis = finding->diagnosis;
    Advice advice = {
        .cause = diagnosis->cause, .remedy = diagnosis->remedy, .repair = diagnosis->repair};
    VEC_EACH (offer, &diagnosis->offers)
        if (!plan || would_change(text_copy(*offer, strcspn(*offer, " ")), plan))
            strings_push(&advice.offers, text_format("NVCC_SHIM_ENABLE=%s", *offer));
    if (plan && diagnosis->repair && would_change(diagnosis->repair, plan))
        strings_push(&advice.offers, text_format("stop disabling the rule %s, which repairs this",
                                                 diagnosis->repair));
    const struct Detail *detail = find_detail(diagnosis->detail);
    if (detail)
        detail->tell(finding->excerpt, plan, &advice);
    return advice;
}
