// Any text as a response file, whose words then go through every repair that reads no file.
#include <assert.h>
#include <string.h>

#include "base/arena.h"
#include "rules/repair.h"
#include "rules/repairs.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ArenaMark mark = arena_mark();
    const char *text = size ? text_copy((const char *)data, size) : "";
    Strings words = response_file_words(text);
    Toolkit toolkit = toolkit_assume(size % 2 ? (Version){12, 4, 0} : (Version){13, 0, 0});
    Dialect dialect = {size % 5 ? PLATFORM_LINUX : PLATFORM_WINDOWS, toolkit.version};
    Command command;
    Call call = {.ask = &real_surroundings,
                 .settings = &(Settings){0},
                 .toolkit = &toolkit,
                 .command = &command,
                 .is_explained = true,
                 .host_slot = &(HostSlot){.is_assumed = true}};
    const char *joined = text_join(words, " ");
    if (!strstr(joined, "optf") && !strstr(joined, "options-file") &&
        !command_parse((CommandLine){.arguments = words}, dialect, &command)) {
        for (call.rule = repair_rules; call.rule->name && call_reparse(&call); call.rule++)
            if (call.rule->apply != expand_response_files)
                call.rule->apply(&call);
        // No change goes unreported.
        assert(call.changes.count || text_equal(text_join(command_render(&command), " "), joined));
    }
    arena_release(mark);
    return 0;
}
