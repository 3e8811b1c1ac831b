// Any text as a response file, whose words then go through every repair that reads no file.
#include <assert.h>
#include <string.h>

#include "base/arena.h"
#include "rules/rules.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ArenaMark mark = arena_mark();
    const char *text = size ? text_copy((const char *)data, size) : "";
    Strings words = words_from_response_file(text, WORDS_MOST);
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
        Rules rules;
        assert(!rules_list(call.settings, &rules));
        VEC_EACH (rule, &rules) {
            rule->traits &= ~(unsigned)RULE_OPT_IN;
            if (!(rule->traits & RULE_REPAIRS) || rule->apply == expand_response_files)
                rule->apply = NULL;
        }
        rules_apply(&call, rules);
        // No change goes unreported.
        assert(call.changes.count || text_equal(text_join(command_render(&command), " "), joined));
    }
    arena_release(mark);
    return 0;
}
