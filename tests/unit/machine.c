#include "os/machine.h"
#include "support/sandbox.h"

#define MB ((uint64_t)1 << 20)
#define GROUPS "root/sys/fs/cgroup"

static void enter_machine(void) {
    sandbox_enter();
    write_file("root/proc/meminfo",
               "MemTotal:       16777216 kB\nMemFree:  1024 kB\nMemAvailable:    8388608 kB\n");
}

static void write_megabytes(const char *path, uint64_t megabytes) {
    write_file(path, text_format("%llu\n", (unsigned long long)megabytes * MB));
}

static uint64_t available_mb(void) {
    Machine machine = os_machine("root");
    return os_available_memory(&machine) / MB;
}

TestSuite(machine, .init = enter_machine, .fini = sandbox_leave);

Test(machine, without_cgroups_it_is_meminfo) {
    cr_assert_eq(os_machine("root").total_bytes, 16384 * MB);
    cr_assert_eq(available_mb(), 8192);
}

Test(machine, available_memory_is_read_afresh) {
    Machine machine = os_machine("root");
    write_file("root/proc/meminfo", "MemTotal: 16777216 kB\nMemAvailable: 102400 kB\n");
    cr_assert_eq(os_available_memory(&machine), 100 * MB);
}

Test(machine, a_version_2_ancestor_counts_with_its_cache_discounted) {
    write_file("root/proc/self/cgroup", "0::/ci/job\n");
    write_file(GROUPS "/ci/job/memory.max", "max\n");
    write_megabytes(GROUPS "/ci/memory.max", 4096);
    write_megabytes(GROUPS "/ci/memory.current", 4000);
    write_file(GROUPS "/ci/memory.stat",
               "anon 1\nfile 9999999999\ninactive_file 1048576000\nactive_file 524288000\n"
               "slab_reclaimable 4194304\n");
    cr_assert_eq(os_machine("root").total_bytes, 4096 * MB);
    cr_assert_eq(available_mb(), 96 + 1000 + 500 + 4);
}

Test(machine, memory_high_counts_when_it_is_lower) {
    write_file("root/proc/self/cgroup", "0::/job\n");
    write_megabytes(GROUPS "/job/memory.max", 4096);
    write_megabytes(GROUPS "/job/memory.high", 2048);
    write_megabytes(GROUPS "/job/memory.current", 48);
    cr_assert_eq(available_mb(), 2000);
}

Test(machine, a_wider_but_fuller_ancestor_decides) {
    write_file("root/proc/self/cgroup", "0::/ci/job\n");
    write_megabytes(GROUPS "/ci/job/memory.max", 2048);
    write_megabytes(GROUPS "/ci/job/memory.current", 48);
    write_megabytes(GROUPS "/ci/memory.max", 8192);
    write_megabytes(GROUPS "/ci/memory.current", 8000);
    cr_assert_eq(available_mb(), 192);
}

Test(machine, a_group_over_its_limit_has_nothing) {
    write_file("root/proc/self/cgroup", "0::/\n");
    write_megabytes(GROUPS "/memory.high", 1024);
    write_megabytes(GROUPS "/memory.current", 1100);
    cr_assert_eq(available_mb(), 0);
}

Test(machine, version_1_wins_on_a_hybrid_system_and_may_be_mounted_at_the_group) {
    write_file("root/proc/self/cgroup", "4:memory:/docker/a:b\n0::/\n");
    write_megabytes(GROUPS "/memory/memory.limit_in_bytes", 1024);
    write_megabytes(GROUPS "/memory/memory.usage_in_bytes", 1000);
    write_file(GROUPS "/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 104857600\n");
    cr_assert_eq(available_mb(), 124);
}

Test(machine, version_1_without_a_limit) {
    write_file("root/proc/self/cgroup", "4:memory:/\n");
    write_file(GROUPS "/memory/memory.limit_in_bytes", "9223372036854771712\n");
    cr_assert_eq(available_mb(), 8192);
}

Test(machine, version_1_tells_of_a_limit_on_a_hidden_parent) {
    write_file("root/proc/self/cgroup", "4:memory:/ecs/task/container\n");
    write_file(GROUPS "/memory/memory.limit_in_bytes", "9223372036854771712\n");
    write_megabytes(GROUPS "/memory/memory.usage_in_bytes", 96);
    write_file(GROUPS "/memory/memory.stat", "cache 0\nhierarchical_memory_limit 4294967296\n");
    cr_assert_eq(os_machine("root").total_bytes, 4096 * MB);
    cr_assert_eq(available_mb(), 4000);
}

static uint64_t before_kill(void) {
    Machine machine = os_machine("root");
    return os_memory_before_kill(&machine);
}

Test(machine, only_a_hard_limit_without_swap_kills) {
    write_file("root/proc/self/cgroup", "0::/job\n");
    write_megabytes(GROUPS "/job/memory.high", 1024);
    write_megabytes(GROUPS "/job/memory.current", 1000);
    cr_assert_eq(before_kill(), UINT64_MAX);
    write_megabytes(GROUPS "/job/memory.max", 2000);
    cr_assert_eq(before_kill(), 1000 * MB);
    write_file("root/proc/meminfo", "MemTotal: 16777216 kB\nSwapFree: 1048576 kB\n");
    cr_assert_eq(before_kill(), UINT64_MAX);
    write_megabytes(GROUPS "/memory.swap.max", 0);
    cr_assert_eq(before_kill(), 1000 * MB);
}

Test(machine, version_1_may_drop_kernel_memory_before_it_kills) {
    write_file("root/proc/self/cgroup", "4:memory:/\n");
    write_file("root/proc/meminfo", "MemTotal: 16777216 kB\nSwapFree: 1048576 kB\n");
    write_megabytes(GROUPS "/memory/memory.limit_in_bytes", 1024);
    write_megabytes(GROUPS "/memory/memory.usage_in_bytes", 1024);
    write_megabytes(GROUPS "/memory/memory.kmem.usage_in_bytes", 300);
    write_megabytes(GROUPS "/memory/memory.memsw.limit_in_bytes", 2048);
    cr_assert_eq(before_kill(), UINT64_MAX);
    write_megabytes(GROUPS "/memory/memory.memsw.limit_in_bytes", 1024);
    cr_assert_eq(before_kill(), 300 * MB);
}

Test(machine, identical_hosts_are_separate_pools) {
    write_file("root/proc/self/cgroup", "0::/\n");
    for (int limited = 0; limited < 2; limited++) {
        write_file("root/proc/sys/kernel/random/boot_id", "one\n");
        uint64_t first = os_machine("root").memory_pool;
        write_file("root/proc/sys/kernel/random/boot_id", "another\n");
        cr_assert_neq(os_machine("root").memory_pool, first);
        write_megabytes(GROUPS "/memory.max", 1024);
    }
}

Test(machine, groups_with_limits_of_their_own_are_separate_pools) {
    uint64_t pools[4];
    const char *groups[] = {"a", "b", "free", "also-free"};
    write_megabytes(GROUPS "/a/memory.max", 1024);
    write_megabytes(GROUPS "/b/memory.max", 1024);
    for (int i = 0; i < 4; i++) {
        write_file("root/proc/self/cgroup", text_format("0::/%s\n", groups[i]));
        pools[i] = os_machine("root").memory_pool;
    }
    cr_assert(pools[0] != pools[1] && pools[1] != pools[2]);
    cr_assert_eq(pools[2], pools[3]);
}

Test(machine, cores_follow_the_least_quota) {
    uint32_t all = os_machine("root").cores;
    if (all < 2)
        cr_skip_test("a quota can be seen only with two cores or more");
    write_file("root/proc/self/cgroup", "0::/ci/job\n");
    write_file(GROUPS "/ci/job/cpu.max", "150000 100000\n");
    write_file(GROUPS "/cpu.max", "max 100000\n");
    cr_assert_eq(os_machine("root").cores, 2);
    write_file(GROUPS "/ci/cpu.max", "50000 100000\n");
    cr_assert_eq(os_machine("root").cores, 1);

    write_file("root/proc/self/cgroup", "2:cpu,cpuacct:/job\n3:cpuset:/\n");
    write_file(GROUPS "/cpu/job/cpu.cfs_period_us", "100000\n");
    write_file(GROUPS "/cpu/job/cpu.cfs_quota_us", "-1\n");
    cr_assert_eq(os_machine("root").cores, all);
    write_file(GROUPS "/cpu/job/cpu.cfs_quota_us", "100000\n");
    cr_assert_eq(os_machine("root").cores, 1);
}
