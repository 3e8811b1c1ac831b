// Uses locks and wake-ups as os/sharing.h describes them, and prints what came of each step.
#include <stdio.h>

#include "os/child.h"
#include "os/file.h"
#include "os/system.h"

static void show(const char *step, bool outcome) {
    printf("%s: %s\n", step, outcome ? "yes" : "no");
}

static void use_locks(void) {
    int first = file_open("locks", OPEN_READ_WRITE | OPEN_CREATE, 0600);
    int second = file_open("locks", OPEN_READ_WRITE, 0);
    show("taken", os_try_lock(first, 0) == LOCK_TAKEN);
    show("taken again by its owner", os_try_lock(first, 0) == LOCK_TAKEN);
    show("another's to its owner", os_is_locked_by_other(first, 0));
    show("another's to a second", os_is_locked_by_other(second, 0));
    show("busy for a second", os_try_lock(second, 0) == LOCK_BUSY);
    show("its neighbour is free", os_try_lock(second, 1) == LOCK_TAKEN);
    os_unlock(first, 0);
    show("free once unlocked", os_try_lock(second, 0) == LOCK_TAKEN);
    file_close(second);
    show("held after closing", os_is_locked_by_other(first, 0) || os_is_locked_by_other(first, 1));
}

static void use_wakeups(const char *path, const char *other_path) {
    Wakeup *wakeup = os_wakeup_listen(path);
    os_wakeup_send(other_path);
    show("woken by another wake-up", os_wait(NULL, wakeup, 20) == WAIT_WOKEN);
    os_wakeup_send(path);
    show("woken by its own", os_wait(NULL, wakeup, 0) == WAIT_WOKEN);
    show("woken twice", os_wait(NULL, wakeup, 20) == WAIT_WOKEN);
    os_wakeup_close(wakeup);
}

int main(int argc, char **argv) {
    os_start(argc, argv);
    use_locks();
    use_wakeups("C:\\wakeups\\1", "C:\\wakeups\\2");
    return 0;
}
