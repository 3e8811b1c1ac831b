#include "facts/question.h"

#include "base/arena.h"
#include "facts/toolkit.h"
#include "os/env.h"
#include "os/file.h"
#include "os/message.h"

enum {
    SPARE_DESCRIPTORS = 6,
    TRIES = 3,
    PAUSE_MS = 200,
    SHELL_SIGNAL_BASE = 128,
    LAST_SIGNAL = 64
};

bool question_was_interrupted(Answer answer) {
    // A wrapper script reports its child's signal in the exit code.
    uint32_t code = answer.ending.code;
    return answer.failure || answer.ending.signal ||
           (code > SHELL_SIGNAL_BASE && code <= SHELL_SIGNAL_BASE + LAST_SIGNAL);
}

const char *question_failure(Strings argv, Answer answer) {
    const char *reason = answer.failure;
    if (!reason)
        reason = answer.ending.signal ? text_format("signal %d", answer.ending.signal)
                                      : text_format("exit code %u", (unsigned)answer.ending.code);
    return text_format("`%s %s` failed (%s)", argv.items[0], argv.items[1], reason);
}

// A child for which no pipes can be made inherits the shim's streams, and would seem to say
// nothing.
static Answer ask_once(Strings argv) {
    int files[SPARE_DESCRIPTORS];
    const char *failure = NULL;
    for (size_t i = 0; i < SPARE_DESCRIPTORS; i++) {
        files[i] = file_open(argv.items[0], OPEN_READ, 0);
        if (files[i] == OS_EMFILE || files[i] == OS_ENFILE)
            failure = error_text(files[i]);
    }
    for (size_t i = 0; i < SPARE_DESCRIPTORS; i++)
        if (files[i] >= 0)
            file_close(files[i]);
    // This call's own flags must not colour an answer that every build will share.
    return failure ? (Answer){.failure = failure}
                   : process_ask_in(command_without_variables(), argv, ANSWER_TIMEOUT_MS);
}

Answer question_ask(Strings argv) {
    for (int tries = 1;; tries++) {
        Answer answer = ask_once(argv);
        // A killed child has an ending, so a failure with one is a timeout, too long to repeat.
        bool timed_out = answer.failure && !ending_is_success(answer.ending);
        if (!answer.succeeded)
            debug_log("try %d: %s", tries, question_failure(argv, answer));
        if (answer.succeeded || timed_out || tries == TRIES)
            return answer;
        if (question_was_interrupted(answer) && os_wait(NULL, NULL, PAUSE_MS) == WAIT_CANCELLED)
            os_end_cancelled();
    }
}
