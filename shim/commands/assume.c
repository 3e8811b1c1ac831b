// Reads --assume, with which --explain plans for another toolkit, host compiler or platform.
#include "commands/explain.h"
#include "rules/data_rule.h"

static const char example[] = "cuda=12.4,host=msvc-19.39,os=windows";
// For `host=msvc`, and for Windows with no host: the last of Visual Studio 2022.
static const Version usual_msvc = {19, 44, 0};

static bool read_version(const char *text, Version *version) {
    return version_take(&text, version) && version->major && !*text;
}

static const char *read_fact(const char *fact, AssumedFacts *facts) {
    const char *cuda = text_after(fact, "cuda=");
    const char *host = text_after(fact, "host=");
    const char *platform = text_after(fact, "os=");
    if (cuda)
        return read_version(cuda, &facts->cuda) ? NULL : "write a version, as in cuda=12.4";
    if (host) {
        facts->host = (Host){.kind = host_kind_take(&host)};
        bool is_read = facts->host.kind && (!*host || read_version(host, &facts->host.version));
        return is_read ? NULL : "write gcc, clang or msvc and a version, as in host=msvc-19.39";
    }
    if (!platform)
        return text_format("the facts are cuda, host and os, as in %s", example);
    facts->names_platform = true;
    bool is_windows = text_equal(platform, "windows");
    facts->platform = is_windows ? PLATFORM_WINDOWS : PLATFORM_LINUX;
    return is_windows || text_equal(platform, "linux") ? NULL : "write os=linux or os=windows";
}

// MSVC and Windows imply each other, and this machine's compiler says nothing about another OS's.
static void fill_in(AssumedFacts *facts) {
    Host *host = &facts->host;
    if (host->kind == HOST_MSVC && !facts->names_platform)
        facts->platform = PLATFORM_WINDOWS;
    if (!host->kind && !os_is_this_platform(facts->platform))
        host->kind = facts->platform == PLATFORM_WINDOWS ? HOST_MSVC : HOST_GCC;
    if (host->kind == HOST_MSVC && !host->version.major)
        host->version = usual_msvc;
}

const char *assume_read(Strings *arguments, AssumedFacts *facts) {
    *facts = (AssumedFacts){.platform = os_platform};
    while (arguments->count) {
        bool is_separate = text_equal(arguments->items[0], "--assume");
        const char *list =
            is_separate ? arguments->items[1] : text_after(arguments->items[0], "--assume=");
        if (!list && !is_separate)
            break;
        Strings each = text_split(text_lower(list ? list : ""), ", ");
        if (!each.count)
            return text_format("--assume needs facts, as in --assume %s", example);
        VEC_EACH (fact, &each) {
            const char *error = read_fact(*fact, facts);
            if (error)
                return text_format("--assume %s: %s", *fact, error);
        }
        facts->are_given = true;
        *arguments = strings_after(*arguments, 1 + (size_t)is_separate);
    }
    fill_in(facts);
    return NULL;
}
