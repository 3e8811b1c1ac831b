// Reads the `cuda` and `host` conditions of a [rule] section, and the versions of --assume.
#include "rules/data_rule.h"

static bool take(const char **text, const char *prefix) {
    const char *rest = text_after(*text, prefix);
    if (rest)
        *text = rest + strspn(rest, " \t");
    return rest != NULL;
}

unsigned version_take(const char **text, Version *version) {
    const char *given = text_copy(*text, strspn(*text, "0123456789."));
    *text += strlen(given);
    *version = version_read(text_format("%s.0", given));
    Strings parts = text_split(given, ".");
    // VERSION has room for three digits in the major and minor parts.
    bool fits = parts.count <= 3 && version->major < 1000 && version->minor < 1000;
    return fits && text_equal(text_join(parts, "."), given) ? (unsigned)parts.count : 0;
}

// The versions that "12" or "12.8" stands for.
static bool take_span(const char **text, VersionRange *span) {
    Version version;
    unsigned parts = version_take(text, &version);
    span->least = version_number(version);
    span->below = span->least + (parts == 1 ? VERSION(1, 0) : VERSION(0, 1));
    *text += strspn(*text, " \t");
    return (parts == 1 || parts == 2) && version.major;
}

static bool take_bound(const char **text, VersionRange *range) {
    bool is_lower = take(text, ">");
    bool is_upper = !is_lower && take(text, "<");
    bool is_inclusive = take(text, "==") || take(text, "=");
    VersionRange span;
    if (!take_span(text, &span))
        return false;
    if (is_lower) {
        range->least = is_inclusive ? span.least : span.below;
    } else if (is_upper) {
        range->below = is_inclusive ? span.below : span.least;
    } else {
        range->least = span.least;
        if (take(text, "-") && !take_span(text, &span))
            return false;
        range->below = span.below;
    }
    return true;
}

bool range_read(const char *text, VersionRange *range) {
    *range = (VersionRange){0};
    do {
        // A second version with no sign would be read as a choice, which a range cannot hold.
        if ((range->least || range->below) && *text != '<' && *text != '>')
            return false;
        if (!take_bound(&text, range))
            return false;
    } while (take(&text, ",") || *text);
    return !range->below || range->least < range->below;
}

bool range_holds(VersionRange range, Version version) {
    unsigned number = version_number(version);
    return number >= range.least && (!range.below || (number && number < range.below));
}

HostKind host_kind_take(const char **text) {
    for (HostKind kind = HOST_GCC; kind <= HOST_MSVC; kind++)
        if (take(text, host_kind_name(kind))) {
            take(text, "-");
            return kind;
        }
    return HOST_UNKNOWN;
}

bool host_condition_read(const char *text, HostCondition *condition) {
    *condition = (HostCondition){.kind = host_kind_take(&text)};
    return condition->kind && (!*text || range_read(text, &condition->range));
}
