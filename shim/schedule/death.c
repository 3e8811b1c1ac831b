#include "schedule/death.h"

#include <string.h>

#include "base/arena.h"

// How the tools report that they, or their own children, could not get memory.
static bool says_out_of_memory(Buffer text) {
    static const char *const signs[] = {
        "catastrophic error: out of memory",
        "catastrophic error : out of memory",
        "Memory allocation failure",
        "LLVM ERROR: out of memory",
        "Killed signal terminated program",
        "unable to execute command: Killed",
        "terminated with signal 9",
        "died due to signal 9",
        "cc1plus: out of memory allocating",
        "virtual memory exhausted",
        "fatal error C1060",
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        for (const char *at = buffer_text(text); (at = strstr(at, signs[i])); at++) {
            const char *line = at;
            while (line > text.items && line[-1] != '\n')
                line--;
            // An indented line quotes the user's source.
            if (*line != ' ' && !memchr(line, '#', (size_t)(at - line)))
                return true;
        }
    }
    return false;
}

bool died_for_memory(const Child *child) {
    return os_was_killed(child->ending) ||
           (!ending_is_success(child->ending) &&
            (says_out_of_memory(child->errors) || says_out_of_memory(child->output)));
}
