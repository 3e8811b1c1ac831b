// The processes that descend from the shim, as job objects list them.
//
// Servers are no part of a tree. cl starts mspdbsrv.exe, which all of the user's compiles then
// share, so a job must never be ended as a whole.
#include "os/win32/internal.h"

#include <psapi.h>
#include <winternl.h>

#include "os/child.h"
#include "os/handoff.h"
#include "os/process.h"

// In ntdll since Windows XP, but in no header.
NTSTATUS NTAPI NtSuspendProcess(HANDLE process);
NTSTATUS NTAPI NtResumeProcess(HANDLE process);

enum { MOST_MEMBERS = 1024, LONGEST_DEATH_MS = 5000 };

typedef struct {
    HANDLE process;
    int pid;
    int parent;
    bool is_server_work;
} Member;

typedef VEC(Member) Members;

static HANDLE watchdog;

static HANDLE new_job(DWORD limits) {
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION rules = {.BasicLimitInformation.LimitFlags = limits};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &rules, sizeof rules);
    return job;
}

// Holds every tree, for os_end_orphans.
static HANDLE all_descendants(void) {
    static HANDLE job;
    if (!job)
        job = new_job(JOB_OBJECT_LIMIT_BREAKAWAY_OK);
    return job;
}

HANDLE tree_create(HANDLE process) {
    HANDLE tree = new_job(JOB_OBJECT_LIMIT_BREAKAWAY_OK);
    // This one holds the child alone, and ends it when the shim dies. Its handle stays open.
    HANDLE kill_on_close =
        new_job(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_BREAKAWAY_OK |
                JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK);
    // Jobs nest in this order, and a grandchild leaves only the innermost.
    AssignProcessToJobObject(all_descendants(), process);
    AssignProcessToJobObject(tree, process);
    AssignProcessToJobObject(kill_on_close, process);
    return tree;
}

static bool is_server(const Member *member) {
    const char *program = os_process_program(member->pid);
    const char *name = program ? text_lower(path_name(program)) : NULL;
    // The sccache that the shim itself starts is a client.
    return text_equal(name, "mspdbsrv.exe") ||
           (text_equal(name, "sccache.exe") && member->parent != os_own_process());
}

static void add_member(HANDLE job, ULONG_PTR pid, Members *members) {
    DWORD rights = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SUSPEND_RESUME |
                   PROCESS_TERMINATE | SYNCHRONIZE;
    Member member = {.process = OpenProcess(rights, FALSE, (DWORD)pid), .pid = (int)pid};
    if (!member.process)
        return;
    // The number may have gone to a stranger since it was listed.
    BOOL in_job = FALSE;
    if (!IsProcessInJob(member.process, job, &in_job) || !in_job) {
        CloseHandle(member.process);
        return;
    }
    member.parent = os_process(member.pid).parent;
    member.is_server_work = is_server(&member);
    VEC_PUSH(members, member);
}

// What a server runs, it runs for others.
static void mark_servers_descendants(Members members) {
    for (bool marked = true; marked;) {
        marked = false;
        VEC_EACH (member, &members)
            VEC_EACH (parent, &members)
                if (parent->is_server_work && member->parent == parent->pid &&
                    !member->is_server_work)
                    marked = member->is_server_work = true;
    }
}

// Returns how many it visited.
static size_t visit_tree(HANDLE job, void (*visit)(HANDLE process, void *context), void *context) {
    ArenaMark before = arena_mark();
    DWORD size = sizeof(JOBOBJECT_BASIC_PROCESS_ID_LIST) + MOST_MEMBERS * sizeof(ULONG_PTR);
    JOBOBJECT_BASIC_PROCESS_ID_LIST *list = arena_alloc(size);
    QueryInformationJobObject(job, JobObjectBasicProcessIdList, list, size, NULL);
    Members members = {0};
    for (DWORD i = 0; i < list->NumberOfProcessIdsInList; i++)
        add_member(job, list->ProcessIdList[i], &members);
    mark_servers_descendants(members);
    size_t visited = 0;
    VEC_EACH (member, &members) {
        if (!member->is_server_work) {
            visit(member->process, context);
            visited++;
        }
        CloseHandle(member->process);
    }
    arena_release(before);
    return visited;
}

static void add_memory(HANDLE process, void *context) {
    TreeMemory *memory = context;
    PROCESS_MEMORY_COUNTERS counters;
    if (!GetProcessMemoryInfo(process, &counters, sizeof counters))
        return;
    // "Pagefile usage" is the commit charge: private memory, wherever it lies.
    memory->private_bytes += counters.PagefileUsage;
    if (counters.PeakPagefileUsage > memory->highest_bytes)
        memory->highest_bytes = counters.PeakPagefileUsage;
}

TreeMemory tree_memory(HANDLE job) {
    TreeMemory memory = {0};
    visit_tree(job, add_memory, &memory);
    return memory;
}

static void set_paused(HANDLE process, void *paused) {
    if (*(bool *)paused)
        NtSuspendProcess(process);
    else
        NtResumeProcess(process);
}

void tree_pause(HANDLE job, bool paused) {
    visit_tree(job, set_paused, &paused);
}

static void terminate(HANDLE process, void *context) {
    (void)context;
    TerminateProcess(process, STATUS_NO_MEMORY);
    WaitForSingleObject(process, LONGEST_DEATH_MS);
}

void tree_kill(HANDLE job) {
    // Paused first, a process cannot report the death of another. It may just have started one.
    enum { MOST_PASSES = 20 };
    tree_pause(job, true);
    for (int pass = 0; pass < MOST_PASSES && visit_tree(job, terminate, NULL); pass++)
        continue;
}

// A job holds its processes whether or not their parents live.
void os_adopt_orphans(void) {
}

void os_end_orphans(void) {
    tree_kill(all_descendants());
}

static HANDLE inheritable_copy(HANDLE handle) {
    HANDLE self = GetCurrentProcess();
    HANDLE copy = NULL;
    DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
    return copy;
}

// No handler runs after TerminateProcess, so a second shim waits for this one to end. It is a new
// process and not a fork, so `clean_up` is out of its reach.
void os_watchdog_start(void (*clean_up)(void)) {
    (void)clean_up;
    const char *own_path = env_own_path();
    if (watchdog || !own_path)
        return;
    HANDLE watched = inheritable_copy(GetCurrentProcess());
    HANDLE job = inheritable_copy(all_descendants());
    const char *line = text_format("nvcc-shim " WATCHDOG_ARGUMENT " %lu %lu",
                                   HandleToULong(watched), HandleToULong(job));
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION started;
    console_restore();
    // With no console, it outlives a Ctrl-C and a closed window.
    if (CreateProcessW(wide_from_text(own_path), wide_from_text(line), NULL, NULL, TRUE,
                       DETACHED_PROCESS, NULL, NULL, &startup, &started)) {
        watchdog = started.hProcess;
        CloseHandle(started.hThread);
    }
    console_divert();
    CloseHandle(watched);
    CloseHandle(job);
}

void watchdog_run_if_asked(Strings arguments) {
    if (arguments.count != 3 || !text_equal(arguments.items[0], WATCHDOG_ARGUMENT))
        return;
    HANDLE watched = ULongToHandle(strtoul(arguments.items[1], NULL, 10));
    HANDLE job = ULongToHandle(strtoul(arguments.items[2], NULL, 10));
    // A null job would mean the one that this process is in.
    if (job && WaitForSingleObject(watched, INFINITE) == WAIT_OBJECT_0)
        tree_kill(job);
    exit(0);
}

void watchdog_dismiss(void) {
    if (!watchdog)
        return;
    terminate(watchdog, NULL);
    CloseHandle(watchdog);
    watchdog = NULL;
}
