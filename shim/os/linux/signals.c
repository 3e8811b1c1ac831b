// The signals that the shim catches while it has children. One that came ignored stays ignored.
#include <sys/resource.h>
#include <unistd.h>

#include "os/linux/internal.h"

static const int caught[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCHLD};

static bool catching;
static bool came_ignored[COUNT_OF(caught)];
static sigset_t original_mask;
static sigset_t waiting_mask;
static volatile sig_atomic_t cancellation;

static void record_signal(int number) {
    if (number != SIGCHLD && number != SIGXFSZ)
        cancellation = number;
}

void signals_survive_file_limit(void) {
    // Caught, not ignored, so that children get it as it came.
    if (signal(SIGXFSZ, record_signal) == SIG_IGN)
        signal(SIGXFSZ, SIG_IGN);
}

const sigset_t *signals_catch(void) {
    if (catching)
        return &waiting_mask;
    catching = true;
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaddset(&blocked, caught[i]);
    sigprocmask(SIG_BLOCK, &blocked, &original_mask);
    waiting_mask = original_mask;
    sigdelset(&waiting_mask, SIGCHLD);

    struct sigaction action = {.sa_handler = record_signal, .sa_flags = SA_NOCLDSTOP};
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        struct sigaction before;
        sigaction(caught[i], &action, &before);
        came_ignored[i] = before.sa_handler == SIG_IGN;
        if (came_ignored[i] && caught[i] != SIGCHLD)
            sigaction(caught[i], &before, NULL);
    }
    return &waiting_mask;
}

int signals_cancellation(void) {
    return cancellation;
}

void signals_restore(void) {
    if (!catching)
        return;
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        signal(caught[i], came_ignored[i] ? SIG_IGN : SIG_DFL);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

void signals_die_by(int number) {
    // A core file of the shim would only hide the one that matters.
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(128 + number);
}
