#include "os/machine.h"

#include <windows.h>

#include "base/hash.h"

// An allocation fails once the commit limit is reached, however much physical memory is free.
// Windows calls that limit the page file.
static MEMORYSTATUSEX memory_status(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return status;
}

// A process is shown only its own group of up to 64 processors, though its children may be put in
// any other. So the mask counts only when someone has narrowed it.
static void count_cores(Machine *machine) {
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    bool narrowed = allowed && allowed != present;
    machine->cores = narrowed ? (uint32_t)__builtin_popcountll(allowed)
                              : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    machine->core_pool = narrowed ? (uint32_t)hash_number(0, allowed) : 0;
}

Machine os_machine(const char *root) {
    (void)root;
    MEMORYSTATUSEX status = memory_status();
    Machine machine =
        status.ullTotalPageFile < status.ullTotalPhys
            ? (Machine){.total_bytes = status.ullTotalPageFile, .limit = "the commit limit"}
            : (Machine){.total_bytes = status.ullTotalPhys, .limit = "physical memory"};
    count_cores(&machine);
    return machine;
}

uint64_t os_available_memory(const Machine *machine) {
    (void)machine;
    MEMORYSTATUSEX status = memory_status();
    return status.ullAvailPageFile < status.ullAvailPhys ? status.ullAvailPageFile
                                                         : status.ullAvailPhys;
}
