// Repairs for what nvcc depends on: its temporary folder, its host compiler and their warnings.
#include "rules/rule.h"

void replace_temporary_folder(Call *call) {
    const char *folder = call->ask->variable("TMPDIR");
    if (!folder || !*folder)
        return;
    const char *fault = strpbrk(folder, os_conventions.unfit_for_temporary)
                            ? "nvcc cannot pass its name to its steps"
                        : !call->ask->is_writable_folder(folder)
                            ? "it is missing or cannot be written"
                            : NULL;
    if (!fault)
        return;
    variables_set(&call->environment, "TMPDIR", "/tmp");
    call_report(call, "set TMPDIR to /tmp in place of %s, because %s", folder, fault);
}

static bool is_usable(Host host, HostLimits limits) {
    return host.path && host.version.major &&
           host_limits_judge(limits, host.kind, host.version) == HOST_FITS;
}

// The newest usable compiler of one kind, whose programs are called NAME or NAME-VERSION.
static Host newest_usable(const Call *call, HostLimits limits, HostKind kind) {
    enum { OLDEST_TRIED = 5 };
    const char *name = kind == HOST_CLANG ? "clang++" : "g++";
    Host plain = host_find(call->settings, call->toolkit, name);
    if (!is_usable(plain, limits))
        plain = (Host){0};
    unsigned newest = limits.ranges[kind].newest;
    for (unsigned major = newest; major >= OLDEST_TRIED && major > plain.version.major; major--) {
        Host host = host_find(call->settings, call->toolkit, text_format("%s-%u", name, major));
        if (is_usable(host, limits))
            return host;
    }
    return plain;
}

void pick_host_compiler(Call *call) {
    if (call->host_slot->is_assumed)
        return;
    HostLimits limits = host_limits_read(call->toolkit);
    Host given = call_host(call);
    if (!limits.header || is_usable(given, limits))
        return;
    bool prefers_clang = given.kind == HOST_CLANG;
    Host host = newest_usable(call, limits, prefers_clang ? HOST_CLANG : HOST_GCC);
    if (!host.path)
        host = newest_usable(call, limits, prefers_clang ? HOST_GCC : HOST_CLANG);
    if (!host.path)
        return;
    command_remove_all(call->command, OPT_COMPILER_BINDIR);
    command_prepend(call->command, STRINGS("-ccbin", host.path));
    call_report(call, "chose %s, because %s", host.path,
                given.version.major ? text_format("this toolkit does not support %s, which is %s",
                                                  given.path, version_text(given.version))
                                    : "the host compiler is missing or cannot compile C++");
}

// The host compiler has the same warning, and would stop in nvcc's place.
void allow_missing_return(Call *call) {
    if (job_kind(call->command) != CALL_COMPILE || !job_cuda_sources(call->command).count ||
        strings_contain(command_items(call->command, OPT_DIAG_SUPPRESS), "940"))
        return;
    Strings silencers = call_platform(call) == PLATFORM_WINDOWS ? STRINGS("-wd4715", "-wd4716")
                                                                : STRINGS("-Wno-return-type");
    Strings flags = STRINGS("-diag-suppress=940", repair_for_host(call, silencers));
    repair_keep_warning_order(call, NULL);
    command_append(call->command, flags);
    call_report(call, "added %s, so that a missing return is no error", text_join(flags, " "));
}
