#include "base/version.h"

static unsigned read_number(const char **text) {
    char *end;
    unsigned long number = strtoul(*text, &end, 10);
    *text = end;
    return (unsigned)(number % 1000000);
}

static bool take_dot(const char **text) {
    bool follows = (*text)[0] == '.' && isdigit((unsigned char)(*text)[1]);
    *text += follows;
    return follows;
}

Version version_read(const char *text) {
    while (*text) {
        if (!isdigit((unsigned char)*text)) {
            text++;
            continue;
        }
        Version version = {.major = read_number(&text)};
        if (!take_dot(&text))
            continue;
        version.minor = read_number(&text);
        version.patch = take_dot(&text) ? read_number(&text) : 0;
        return version;
    }
    return (Version){0};
}

bool versions_differ(Version a, Version b) {
    return a.major && b.major && version_number(a) != version_number(b);
}

const char *version_text(Version version) {
    if (!version.major)
        return "unknown";
    return version.patch ? text_format("%u.%u.%u", version.major, version.minor, version.patch)
                         : text_format("%u.%u", version.major, version.minor);
}
