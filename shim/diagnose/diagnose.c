#include "diagnose/diagnose.h"
#include "base/message.h"
#include "commands.h"

int diagnose_command(Strings arguments) {
    (void)arguments;
    message_fatal("this command is not built yet");
}
void diagnose_failure(const Plan *plan, Buffer errors) {
    (void)plan;
    (void)errors;
}
