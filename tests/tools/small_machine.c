// small_machine MEGABYTES COMMAND...
//
// Runs a command on a pretend machine. In a private mount namespace, /proc/meminfo follows what the
// command's processes hold. When they hold too much, the largest is killed, as the kernel would.
// The last line on stderr is "kills=N peak_mb=N seconds=S". Exits with 77 if it may not mount.
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/file.h"
#include "os/posix/family.h"

enum { POLL_MS = 20, MAY_NOT_MOUNT = 77 };

static void publish(int meminfo, uint64_t total, uint64_t used) {
    // Always the same length, so that a reader never sees the end of an earlier text.
    const char *text = text_format("MemTotal: %12" PRIu64 " kB\nMemAvailable: %12" PRIu64 " kB\n",
                                   total >> 10, total > used ? (total - used) >> 10 : 0);
    file_write_at(meminfo, text, strlen(text), 0);
}

static _Noreturn void enter(const char *meminfo, char **command) {
    if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
        mount(meminfo, "/proc/meminfo", NULL, MS_BIND, NULL) != 0) {
        perror("small_machine: cannot mount (it needs root)");
        _exit(MAY_NOT_MOUNT);
    }
    execvp(command[0], command);
    perror(command[0]);
    _exit(127);
}

// What the descendants hold, but for the last victim, whose memory is on its way back.
static uint64_t survey(pid_t victim, pid_t *largest) {
    uint64_t used = 0;
    uint64_t most = 0;
    Pids pids = family_of(getpid());
    VEC_EACH (pid, &pids) {
        uint64_t held = *pid == victim || *pid == getpid() ? 0 : process_memory(*pid).private_bytes;
        used += held;
        if (held > most) {
            most = held;
            *largest = *pid;
        }
    }
    return used;
}

int main(int argc, char **argv) {
    char path[] = "/tmp/meminfo-XXXXXX";
    int meminfo = argc > 2 ? mkostemp(path, O_CLOEXEC) : -1;
    if (meminfo < 0)
        return 2;
    uint64_t total = strtoull(argv[1], NULL, 10) << 20;
    publish(meminfo, total, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    uint64_t began = uv_hrtime();
    pid_t command = fork();
    if (command == 0)
        enter(path, argv + 2);

    uint64_t peak = 0;
    unsigned kills = 0;
    pid_t victim = 0;
    int status;
    while (waitpid(command, &status, WNOHANG) == 0) {
        ArenaMark before = arena_mark();
        pid_t largest = 0;
        uint64_t used = survey(victim, &largest);
        peak = used > peak ? used : peak;
        publish(meminfo, total, used);
        if (used > total && kill(largest, SIGKILL) == 0) {
            victim = largest;
            kills++;
        }
        arena_release(before);
        uv_sleep(POLL_MS);
    }
    unlink(path);
    fprintf(stderr, "kills=%u peak_mb=%" PRIu64 " seconds=%.2f\n", kills, peak >> 20,
            (double)(uv_hrtime() - began) / 1e9);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
