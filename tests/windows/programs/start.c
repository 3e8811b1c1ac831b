// start [NAME=VALUE...] PROGRAM ARGS
//
// Wine sets the profile's variables itself, and cuts exit codes to 8 bits. This sets variables on
// the Windows side, runs the program, and writes its whole exit code to the file exit-code.
#include <string.h>

#include "os/env.h"
#include "os/file.h"
#include "os/message.h"
#include "os/system.h"
#include "os/win32/internal.h"

static BOOL WINAPI leave_to_program(DWORD reason) {
    return reason == CTRL_C_EVENT;
}

static DWORD run(Command command) {
    SetConsoleCtrlHandler(leave_to_program, TRUE);
    console_restore();
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION started;
    if (!CreateProcessW(wide_from_text(command.program), wide_from_text(command.line), NULL, NULL,
                        TRUE, 0, NULL, NULL, &startup, &started))
        message_fatal("cannot start %s: error %lu", command.program, GetLastError());
    DWORD code = 1;
    WaitForSingleObject(started.hProcess, INFINITE);
    GetExitCodeProcess(started.hProcess, &code);
    return code;
}

int main(int argc, char **argv) {
    Strings arguments = os_start(argc, argv);
    for (const char *equals; arguments.count > 1 && (equals = strchr(arguments.items[0], '='));) {
        const char *name = text_copy(arguments.items[0], (size_t)(equals - arguments.items[0]));
        env_set(name, equals[1] ? equals + 1 : NULL);
        arguments = strings_after(arguments, 1);
    }
    Command command;
    int error = command_make(arguments, &command);
    if (error)
        message_fatal("cannot start %s: %s", arguments.items[0], error_text(error));
    const char *code = text_format("0x%lX", run(command));
    file_replace("exit-code", code, strlen(code), 0644);
    return !text_equal(code, "0x0");
}
