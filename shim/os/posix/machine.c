// Not libuv's functions, which miss a cgroup's ancestors and count its page cache as used.
// Cgroups are expected where systemd and the container runtimes mount them.
#include "os/machine.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"

static const uint64_t unlimited = UINT64_MAX;

// The file names of one version of the memory controller.
typedef struct {
    const char *limits[2];
    const char *usage;
    const char *cache_fields[3]; // in memory.stat. tmpfs is not among them, and cannot be dropped.
} MemoryFiles;

static const MemoryFiles version_1 = {{"memory.limit_in_bytes"},
                                      "memory.usage_in_bytes",
                                      {"total_inactive_file", "total_active_file"}};
static const MemoryFiles version_2 = {{"memory.max", "memory.high"},
                                      "memory.current",
                                      {"inactive_file", "active_file", "slab_reclaimable"}};

typedef struct {
    const char *folder;
    const MemoryFiles *files;
    uint64_t limit;
} LimitedGroup;

struct MemorySources {
    const char *meminfo;
    VEC(LimitedGroup) groups;
};

// These files are made whole on each read, and the fields of interest come early.
static const char *read_small(const char *path) {
    char text[4096];
    return text_copy(text, file_read_start(path, text, sizeof text));
}

// "max", "-1" and a missing file all mean no limit.
static uint64_t number_or_unlimited(const char *text) {
    text += strspn(text, " \t");
    return *text >= '0' && *text <= '9' ? strtoull(text, NULL, 10) : unlimited;
}

static uint64_t read_number(const char *folder, const char *name) {
    return number_or_unlimited(read_small(path_join(folder, name)));
}

// The number on the line that starts with `name`.
static uint64_t field(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++)
        if ((at == text || at[-1] == '\n') && strchr(" :", at[strlen(name)]) && at[strlen(name)])
            return number_or_unlimited(at + strlen(name) + 1);
    return unlimited;
}

static uint64_t meminfo_bytes(const char *meminfo, const char *name) {
    uint64_t kilobytes = field(meminfo, name);
    return kilobytes == unlimited ? unlimited : kilobytes * 1024;
}

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

typedef struct {
    Strings folders; // this process's group, then each ancestor
    bool is_version_1;
} Lineage;

// Each membership reads "4:cpu,cpuacct:/path", or "0::/path" for version 2.
static Lineage lineage_of(const char *root, Strings memberships, const char *controller) {
    Lineage lineage = {0};
    const char *group = NULL;
    VEC_EACH (line, &memberships) {
        const char *names = strchr(*line, ':');
        const char *path = names ? strchr(++names, ':') : NULL;
        if (!path || lineage.is_version_1)
            continue;
        Strings controllers = text_split(text_copy(names, (size_t)(path - names)), ",");
        lineage.is_version_1 = strings_contain(controllers, controller);
        if (lineage.is_version_1 || !controllers.count)
            group = path + 1;
    }
    if (!group || *group != '/')
        return lineage;
    // In a container the mount's top may be the group itself, and then only that folder exists.
    const char *mount =
        text_format("%s/sys/fs/cgroup/%s", root, lineage.is_version_1 ? controller : "");
    for (;; group = path_parent(group)) {
        strings_push(&lineage.folders, group[1] ? path_join(mount, group + 1) : mount);
        if (!group[1])
            return lineage;
    }
}

static void find_memory_limits(Machine *machine, Lineage lineage) {
    const MemoryFiles *files = lineage.is_version_1 ? &version_1 : &version_2;
    uint64_t physical = machine->total_bytes;
    VEC_EACH (folder, &lineage.folders) {
        uint64_t limit = unlimited;
        for (size_t i = 0; i < COUNT_OF(files->limits) && files->limits[i]; i++)
            limit = least(limit, read_number(*folder, files->limits[i]));
        if (limit >= physical)
            continue;
        VEC_PUSH(&machine->sources->groups, (LimitedGroup){*folder, files, limit});
        if (limit >= machine->total_bytes)
            continue;
        machine->total_bytes = limit;
        machine->limit = text_format("the limit of cgroup %s", *folder);
        // A group has the same inode, though not the same path, in every container that sees it.
        uv_stat_t status;
        file_status(*folder, &status);
        machine->memory_pool = hash_number(physical, status.st_ino);
    }
}

static uint64_t quota_cores(const char *folder, bool is_version_1) {
    const char *text = read_small(path_join(folder, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max"));
    uint64_t quota = number_or_unlimited(text);
    if (quota == unlimited)
        return unlimited;
    uint64_t period = is_version_1 ? read_number(folder, "cpu.cfs_period_us")
                                   : number_or_unlimited(text + strcspn(text, " "));
    return quota && period && period != unlimited ? (quota - 1) / period + 1 : unlimited;
}

static void find_cores(Machine *machine, Lineage lineage) {
    cpu_set_t allowed[8] = {0}; // 8192 processors, the most that a kernel is built for
    bool known = sched_getaffinity(0, sizeof allowed, allowed) == 0;
    uint64_t cores =
        (uint64_t)(known ? CPU_COUNT_S(sizeof allowed, allowed) : sysconf(_SC_NPROCESSORS_ONLN));
    uint64_t pool = hash_bytes(0, allowed, sizeof allowed);
    VEC_EACH (folder, &lineage.folders) {
        uint64_t quota = quota_cores(*folder, lineage.is_version_1);
        uv_stat_t status;
        if (quota < cores && file_status(*folder, &status)) {
            cores = quota;
            pool = hash_number(pool, status.st_ino);
        }
    }
    machine->cores = (uint32_t)cores;
    machine->core_pool = (uint32_t)pool;
}

Machine os_machine(const char *root) {
    Machine machine = {.limit = "the machine's memory", .sources = NEW(struct MemorySources)};
    machine.sources->meminfo = text_format("%s/proc/meminfo", root);
    machine.total_bytes = meminfo_bytes(read_small(machine.sources->meminfo), "MemTotal");
    if (machine.total_bytes == unlimited)
        machine.total_bytes = uv_get_total_memory();
    machine.memory_pool = hash_number(machine.total_bytes, 0);

    Strings memberships = text_split(read_small(text_format("%s/proc/self/cgroup", root)), "\n");
    find_memory_limits(&machine, lineage_of(root, memberships, "memory"));
    find_cores(&machine, lineage_of(root, memberships, "cpu"));
    return machine;
}

static uint64_t group_available(const LimitedGroup *group) {
    uint64_t used = read_number(group->folder, group->files->usage);
    if (used == unlimited)
        return group->limit;
    const char *statistics = read_small(path_join(group->folder, "memory.stat"));
    for (size_t i = 0; i < COUNT_OF(group->files->cache_fields) && group->files->cache_fields[i];
         i++) {
        uint64_t cache = field(statistics, group->files->cache_fields[i]);
        if (cache != unlimited)
            used -= least(used, cache);
    }
    return group->limit - least(group->limit, used);
}

uint64_t os_available_memory(const Machine *machine) {
    ArenaMark before = arena_mark();
    uint64_t available = least(
        machine->total_bytes, meminfo_bytes(read_small(machine->sources->meminfo), "MemAvailable"));
    VEC_EACH (group, &machine->sources->groups)
        available = least(available, group_available(group));
    arena_release(before);
    return available;
}
