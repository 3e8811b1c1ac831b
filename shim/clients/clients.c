#include "clients/clients.h"
#include "base/message.h"
#include "commands.h"

int overlay_command(Strings arguments) {
    (void)arguments;
    message_fatal("this command is not built yet");
}

int exec_command(Strings arguments) {
    (void)arguments;
    message_fatal("this command is not built yet");
}
const char *clients_plan(Plan *plan) {
    (void)plan;
    return NULL;
}
void clients_begin(const Plan *plan) {
    (void)plan;
}
void clients_finish(const Plan *plan) {
    (void)plan;
}
