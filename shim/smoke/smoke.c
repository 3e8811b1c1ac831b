#include "smoke/smoke.h"
#include "base/message.h"
#include "commands.h"

int smoke_command(Strings arguments) {
    (void)arguments;
    message_fatal("this command is not built yet");
}
bool smoke_begin(const Plan *plan) {
    return plan;
}
void smoke_finish(const Plan *plan) {
    (void)plan;
}
const char *smoke_describe(const Plan *plan) {
    return plan->settings->smoke == SMOKE_OFF ? "off" : "not run yet";
}
