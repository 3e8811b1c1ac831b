#include "os/posix/family.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/env.h"
#include "base/file.h"
#include "os/child.h"

enum { LARGEST_PROC_FILE = 8 << 20 };

typedef VEC(pid_t) Pids;

static char mark[48];
static pid_t guardian;

static Buffer read_proc(const char *path) {
    Buffer content = {0};
    file_read(path, LARGEST_PROC_FILE, &content);
    return content;
}

static void add_children(pid_t pid, Pids *pids) {
    Strings threads = folder_list(text_format("/proc/%d/task", pid));
    VEC_EACH (thread, &threads) {
        Buffer list = read_proc(text_format("/proc/%d/task/%s/children", pid, *thread));
        Strings children = text_split(buffer_text(list), " \n");
        VEC_EACH (child, &children)
            VEC_PUSH(pids, (pid_t)strtol(*child, NULL, 10));
    }
}

// Parents come first. A parent gets `signal_first` before its children are listed.
static Pids family_of(pid_t pid, int signal_first) {
    Pids pids = {0};
    VEC_PUSH(&pids, pid);
    for (size_t i = 0; i < pids.count; i++) {
        if (signal_first)
            kill(pids.items[i], signal_first);
        add_children(pids.items[i], &pids);
    }
    return pids;
}

FamilyMemory family_memory(pid_t pid) {
    ArenaMark before = arena_mark();
    uint64_t page = (uint64_t)getpagesize();
    FamilyMemory memory = {0};
    Pids pids = family_of(pid, 0);
    VEC_EACH (member, &pids) {
        Strings pages =
            text_split(buffer_text(read_proc(text_format("/proc/%d/statm", *member))), " ");
        if (pages.count < 3)
            continue;
        uint64_t resident = strtoull(pages.items[1], NULL, 10) * page;
        uint64_t mapped = strtoull(pages.items[2], NULL, 10) * page;
        memory.private_bytes += resident > mapped ? resident - mapped : 0;
        if (mapped > memory.mapped_bytes)
            memory.mapped_bytes = mapped;
    }
    arena_release(before);
    return memory;
}

void family_signal(pid_t pid, int number) {
    ArenaMark before = arena_mark();
    // Stopped first, a process can neither start a child unseen nor report the death of one.
    Pids pids = family_of(pid, number == SIGKILL ? SIGSTOP : number);
    if (number == SIGKILL)
        VEC_EACH (member, &pids)
            kill(*member, SIGKILL);
    arena_release(before);
}

void family_mark(void) {
    if (*mark)
        return;
    snprintf(mark, sizeof mark, "_NVCC_SHIM_FAMILY_%x_%" PRIx64, getpid(), uv_hrtime());
    env_set(mark, "1");
}

// A server, such as sccache's, leaves the process group. A dead process has no environment.
static bool is_stray(pid_t pid) {
    if (pid <= 0 || pid == getpid() || getpgid(pid) != getpgrp())
        return false;
    Buffer environment = read_proc(text_format("/proc/%d/environ", pid));
    return environment.count && memmem(environment.items, environment.count, mark, strlen(mark));
}

void os_end_strays(void) {
    // A process shows no environment for a moment during exec, so one quiet pass is not enough.
    enum { QUIET_PASSES = 2, MOST_PASSES = 200 };
    for (int pass = 0, quiet = 0; *mark && quiet < QUIET_PASSES && pass < MOST_PASSES; pass++) {
        ArenaMark before = arena_mark();
        quiet++;
        Strings names = folder_list("/proc");
        VEC_EACH (name, &names) {
            pid_t pid = (pid_t)strtol(*name, NULL, 10);
            if (is_stray(pid)) {
                family_signal(pid, SIGKILL);
                quiet = 0;
            }
        }
        arena_release(before);
        uv_sleep(2);
    }
}

// No handler runs after SIGKILL, so a second process waits for this one's end of a pipe to close.
void os_guard(void (*clean_up)(const void *context), const void *context) {
    int lifeline[2];
    if (guardian > 0 || pipe2(lifeline, O_CLOEXEC) != 0)
        return;
    guardian = fork();
    if (guardian != 0) {
        close(lifeline[0]);
        return;
    }
    // It keeps the standard streams, so that a build waits for the clean-up, but not a seat's lock.
    dup2(lifeline[0], STDIN_FILENO);
    for (int file = STDERR_FILENO + 1; file <= lifeline[1]; file++)
        close(file);
    char none;
    if (read(STDIN_FILENO, &none, 1) == 0) {
        os_end_strays();
        clean_up(context);
    }
    _exit(0);
}

void family_unguard(void) {
    if (guardian <= 0)
        return;
    kill(guardian, SIGKILL);
    waitpid(guardian, NULL, 0);
    guardian = 0;
}
