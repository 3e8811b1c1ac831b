#include <uv.h>

#include "os/child.h"

Answer process_ask(Strings argv, int timeout_ms) {
    return process_ask_in((Variables){0}, argv, timeout_ms);
}

Answer process_ask_in(Variables environment, Strings argv, int timeout_ms) {
    Launch launch = {.argv = argv,
                     .no_input = true,
                     .output = CAPTURE,
                     .errors = CAPTURE,
                     .environment = environment};
    Child child;
    int error = os_spawn(&launch, &child);
    if (error)
        return (Answer){.failure = uv_strerror(error)};
    WaitResult event = os_wait(&child, NULL, timeout_ms);
    if (event != WAIT_ENDED)
        os_kill(&child);
    if (event == WAIT_CANCELLED)
        os_end_cancelled();
    return (Answer){
        .failure = event == WAIT_ENDED ? NULL : "timed out",
        .succeeded = event == WAIT_ENDED && ending_is_success(child.ending),
        .ending = child.ending,
        .output = child.output,
        .errors = child.errors,
    };
}
