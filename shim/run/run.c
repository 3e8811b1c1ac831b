#include "run/run.h"

#include <uv.h>

#include "base/message.h"
#include "os/child.h"

void run_plan(const Plan *plan) {
    int error = os_exec(plan->argv);
    message_fatal("cannot run %s: %s", plan->argv.items[0], uv_strerror(error));
}
