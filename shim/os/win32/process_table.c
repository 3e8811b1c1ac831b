#include "os/process_table.h"

#include <windows.h>
#include <winternl.h>

#include "base/arena.h"
#include "base/hash.h"
#include "base/text.h"
#include "os/win32/wide.h"

// Windows has told a process's command line since 8.1, but no header names the question.
enum { COMMAND_LINE_INFORMATION = 60, LONGEST_TEXT = 32768 };

const bool os_exec_replaces_process = false;

static HANDLE open_process(int pid) {
    return OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)pid);
}

static bool query(int pid, PROCESSINFOCLASS question, void *answer, ULONG size) {
    HANDLE process = open_process(pid);
    if (!process)
        return false;
    NTSTATUS status = NtQueryInformationProcess(process, question, answer, size, NULL);
    CloseHandle(process);
    return NT_SUCCESS(status);
}

int os_own_process(void) {
    return (int)GetCurrentProcessId();
}

int os_process_parent(int pid) {
    PROCESS_BASIC_INFORMATION basics;
    return query(pid, ProcessBasicInformation, &basics, sizeof basics)
               ? (int)basics.InheritedFromUniqueProcessId
               : 0;
}

uint64_t os_process_identity(int pid) {
    HANDLE process = open_process(pid);
    if (!process)
        return 0;
    FILETIME times[4];
    bool is_known = GetProcessTimes(process, &times[0], &times[1], &times[2], &times[3]);
    CloseHandle(process);
    return is_known ? hash_bytes((uint64_t)pid, &times[0], sizeof times[0]) : 0;
}

const char *os_process_program(int pid) {
    HANDLE process = open_process(pid);
    if (!process)
        return NULL;
    DWORD length = LONGEST_TEXT;
    wchar_t *path = arena_alloc(length * sizeof *path);
    bool is_known = QueryFullProcessImageNameW(process, 0, path, &length);
    CloseHandle(process);
    return is_known ? wide_to_text(path) : NULL;
}

// The words are only searched for options, so a quoted one may come in pieces.
Strings os_process_arguments(int pid) {
    ULONG size = sizeof(UNICODE_STRING) + LONGEST_TEXT * sizeof(wchar_t);
    UNICODE_STRING *line = arena_alloc(size + sizeof(wchar_t));
    return query(pid, (PROCESSINFOCLASS)COMMAND_LINE_INFORMATION, line, size) && line->Buffer
               ? text_split(wide_to_text(line->Buffer), " \t\"")
               : (Strings){0};
}

// Windows sorts a process's variables, and offers no way to ask for another's.
Strings os_process_environment(int pid) {
    (void)pid;
    return (Strings){0};
}
