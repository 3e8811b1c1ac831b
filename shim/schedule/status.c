#include "base/message.h"
#include "commands.h"

int status_command(Strings arguments) {
    (void)arguments;
    message_fatal("this command is not built yet");
}
