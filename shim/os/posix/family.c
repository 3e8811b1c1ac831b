#include "os/posix/family.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include <unistd.h>

#include "base/arena.h"
#include "base/env.h"
#include "base/file.h"
#include "os/child.h"

enum { LARGEST_PROC_FILE = 8 << 20 };

static char mark[48];

static Buffer read_proc(const char *path) {
    Buffer content = {0};
    file_read(path, LARGEST_PROC_FILE, &content);
    return content;
}

// A /proc that belongs to another pid namespace would give the numbers of strangers.
static bool proc_is_ours(void) {
    static enum { UNKNOWN, OURS, FOREIGN } proc;
    if (proc == UNKNOWN)
        proc = text_equal(file_real_path("/proc/self"), text_format("/proc/%d", getpid()))
                   ? OURS
                   : FOREIGN;
    return proc == OURS;
}

static void add_children(pid_t pid, Pids *pids) {
    if (!proc_is_ours())
        return;
    Strings threads = folder_list(text_format("/proc/%d/task", pid));
    VEC_EACH (thread, &threads) {
        Buffer list = read_proc(text_format("/proc/%d/task/%s/children", pid, *thread));
        Strings children = text_split(buffer_text(list), " \n");
        VEC_EACH (child, &children)
            VEC_PUSH(pids, (pid_t)strtol(*child, NULL, 10));
    }
}

// Each process gets `signal_first`, if any, before its children are listed.
static Pids walk(pid_t pid, int signal_first, Pids *childless) {
    Pids pids = {0};
    VEC_PUSH(&pids, pid);
    for (size_t i = 0; i < pids.count; i++) {
        if (signal_first)
            kill(pids.items[i], signal_first);
        size_t before = pids.count;
        add_children(pids.items[i], &pids);
        if (childless && pids.count == before)
            VEC_PUSH(childless, pids.items[i]);
    }
    return pids;
}

Pids family_of(pid_t pid) {
    return walk(pid, 0, NULL);
}

ProcessMemory process_memory(pid_t pid) {
    Strings pages = text_split(buffer_text(read_proc(text_format("/proc/%d/statm", pid))), " ");
    if (pages.count < 3 || !proc_is_ours())
        return (ProcessMemory){0};
    uint64_t page = (uint64_t)getpagesize();
    uint64_t resident = strtoull(pages.items[1], NULL, 10) * page;
    uint64_t mapped = strtoull(pages.items[2], NULL, 10) * page;
    return (ProcessMemory){resident > mapped ? resident - mapped : 0, mapped};
}

static void signal_each(Pids pids, int number) {
    VEC_EACH (pid, &pids)
        kill(*pid, number);
}

void family_signal(pid_t pid, int number) {
    ArenaMark before = arena_mark();
    // Once stopped, a process can neither start a child unseen nor leave one an orphan.
    signal_each(walk(pid, number == SIGCONT ? 0 : SIGSTOP, NULL), number);
    arena_release(before);
}

void family_end(pid_t pid) {
    ArenaMark before = arena_mark();
    Pids workers = {0};
    Pids all = walk(pid, SIGSTOP, &workers);
    signal_each(workers, SIGKILL);
    signal_each(all, SIGTERM);
    signal_each(all, SIGCONT);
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
    if (!proc_is_ours() || pid <= 0 || pid == getpid() || getpgid(pid) != getpgrp())
        return false;
    Buffer environment = read_proc(text_format("/proc/%d/environ", pid));
    return environment.count && memmem(environment.items, environment.count, mark, strlen(mark));
}

void os_end_strays(void) {
    // A process shows no environment for a moment during exec, so one quiet pass is not enough.
    enum { QUIET_PASSES = 2, GENTLE_PASSES = 10, MOST_PASSES = 200 };
    for (int pass = 0, quiet = 0; *mark && quiet < QUIET_PASSES && pass < MOST_PASSES; pass++) {
        ArenaMark before = arena_mark();
        quiet++;
        Strings names = folder_list("/proc");
        VEC_EACH (name, &names) {
            pid_t pid = (pid_t)strtol(*name, NULL, 10);
            if (is_stray(pid)) {
                if (pass == 0)
                    family_end(pid);
                else if (pass > GENTLE_PASSES)
                    family_signal(pid, SIGKILL);
                quiet = 0;
            }
        }
        arena_release(before);
        uv_sleep(2);
    }
}
