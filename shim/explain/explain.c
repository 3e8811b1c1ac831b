#include "base/message.h"
#include "commands.h"

int explain_command(Strings arguments) {
    (void)arguments;
    message_fatal("this command is not built yet");
}

int explain_json_command(Strings arguments) {
    (void)arguments;
    message_fatal("this command is not built yet");
}
