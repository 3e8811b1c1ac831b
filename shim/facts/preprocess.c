// Runs the preprocessor on a source in advance, for kernel_scan.c.
#include "facts/kernel_scan.h"
#include "nvcc/host_flags.h"
#include "nvcc/spill.h"
#include "os/child.h"

static Command preprocess_command(const Command *compile, const char *source) {
    Command command = command_copy(compile);
    VEC_EACH (argument, &command.arguments)
        if (argument->kind == ARGUMENT_INPUT ||
            options[argument->id].traits & (ABOUT_OUTPUT | SETS_PHASE | SHOWS_STEPS) ||
            argument->word.origin.is_untrusted)
            command_remove(&command, argument);
    Strings flags = host_flags(&command);
    if (command.dialect.platform != PLATFORM_WINDOWS &&
        (strings_contain(flags, "-MD") || strings_contain(flags, "-MMD")))
        command_append(&command, STRINGS("-Xcompiler=-MF,/dev/null")); // It must write no depfile.
    // -E shows the device's view, and stubs belong to the host's.
    command_append(&command, STRINGS("-E", "-U__CUDA_ARCH__", source));
    command_reparse(&command);
    command.has_taken_variables = true;
    return command;
}

ScanInput preprocess_for_host(const Toolkit *toolkit, const Command *compile, Variables changes,
                              const char *source) {
    if (path_is_stream(source) || !file_is_regular(source))
        return (ScanInput){0};
    Command command = preprocess_command(compile, source);
    Variables environment = command_without_variables();
    variables_append(&environment, changes);
    StoredFiles files = {0};
    if (toolkit->root &&
        !spill_long_command(toolkit->nvcc, &command, os_temporary_folder_in(changes), &files) &&
        !store_provide(files)) {
        Answer answer = process_ask_in(environment, command_argv(toolkit->nvcc, &command), -1);
        if (answer.succeeded)
            return (ScanInput){.text = buffer_text(answer.output), .size = answer.output.count};
        debug_log("nvcc -E failed for %s, so its text is scanned as it is", source);
    }
    return (ScanInput){.path = source, .is_raw = true};
}
