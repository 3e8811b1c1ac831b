#include "rules/rule.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/env.h"

enum { LONGEST_REASON = 2048 };

PRINTF_LIKE(1, 0) static const char *format_reason(const char *format, va_list values) {
    char text[LONGEST_REASON];
    vsnprintf(text, sizeof text, format, values);
    return text_format("%s", text);
}

void call_report(Call *call, const char *format, ...) {
    va_list values;
    va_start(values, format);
    VEC_PUSH(&call->changes, (Change){call->rule->name, format_reason(format, values)});
    va_end(values);
}

void call_fail(Call *call, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!call->error)
        call->error = format_reason(format, values);
    va_end(values);
}

void call_set_variable(Call *call, const char *name, const char *value) {
    VEC_PUSH(&call->environment, (Variable){name, value});
    env_set(name, value);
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
