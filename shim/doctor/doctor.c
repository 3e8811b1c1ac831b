#include "base/message.h"
#include "commands.h"

int doctor_command(Strings arguments) {
    (void)arguments;
    message_fatal("this command is not built yet");
}

int doctor_json_command(Strings arguments) {
    (void)arguments;
    message_fatal("this command is not built yet");
}
