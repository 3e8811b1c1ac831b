#include "rules/rule.h"

void call_report(Call *call, const char *format, ...) {
    va_list values;
    va_start(values, format);
    VEC_PUSH(&call->changes, (Change){call->rule->name, text_format_list(format, values)});
    va_end(values);
}

void call_fail(Call *call, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!call->error)
        call->error = text_format_list(format, values);
    va_end(values);
}

bool call_reparse(Call *call) {
    if (!call->error)
        call->error = command_reparse(call->command);
    return !call->error;
}

Host call_host(const Call *call) {
    const char *ccbin = NULL;
    VEC_EACH (argument, &call->command->arguments)
        if (argument_is(argument, OPT_COMPILER_BINDIR) && !argument->word.origin.is_barred)
            ccbin = argument->value;
    HostSlot *slot = call->host_slot;
    if (!slot->is_assumed && !(slot->is_known && text_equal(slot->ccbin, ccbin)))
        *slot = (HostSlot){.is_known = true,
                           .ccbin = ccbin,
                           .host = host_find(call->settings, call->toolkit, ccbin)};
    return slot->host;
}
