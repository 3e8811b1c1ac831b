// Toolkits as they are known to be, for --assume.
#include <limits.h>

#include "base/arena.h"
#include "base/text.h"
#include "facts/toolkit.h"

// Oldest target first. 12.0 to 13.2 are checked against the real toolkits' --help.
static const struct {
    const char *names;
    unsigned since;
    unsigned gone_in;
} targets[] = {
    {"35 37", 0, VERSION(12, 0)},
    {"50 52 53 60 61 62 70 72", 0, VERSION(13, 0)},
    {"75", 0, UINT_MAX},
    {"80", VERSION(11, 0), UINT_MAX},
    {"86", VERSION(11, 1), UINT_MAX},
    {"87", VERSION(11, 4), UINT_MAX},
    {"88", VERSION(13, 0), UINT_MAX},
    {"89 90", VERSION(11, 8), UINT_MAX},
    {"90a", VERSION(12, 0), UINT_MAX},
    {"100 100a", VERSION(12, 8), UINT_MAX},
    {"100f", VERSION(12, 9), UINT_MAX},
    {"101 101a", VERSION(12, 8), VERSION(13, 0)},
    {"101f", VERSION(12, 9), VERSION(13, 0)},
    {"103 103a 103f", VERSION(12, 9), UINT_MAX},
    {"110 110a 110f", VERSION(13, 0), UINT_MAX},
    {"120 120a", VERSION(12, 8), UINT_MAX},
    {"120f 121 121a 121f", VERSION(12, 9), UINT_MAX},
};

Toolkit toolkit_assume(Version version) {
    unsigned number = version_number(version);
    Toolkit toolkit = {
        .nvcc = "nvcc",
        .found_by = "--assume",
        .version = version,
        .prefixes_steps = number >= VERSION(12, 0),
        .marks_static_stub = number >= VERSION(12, 8),
    };
    // A newer toolkit has targets that this table lacks, so none are claimed for it.
    for (size_t i = 0; i < COUNT_OF(targets) && number && number <= NEWEST_KNOWN_CUDA; i++)
        if (targets[i].since <= number && number < targets[i].gone_in)
            strings_append(&toolkit.architectures, text_split(targets[i].names, " "));
    return toolkit;
}
