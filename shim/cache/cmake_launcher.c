// The ccache that a CMake project runs in front of the shim, through RULE_LAUNCH_COMPILE.
#include "cache/parts.h"
#include "facts/cmake_tree.h"
#include "facts/programs.h"
#include "state/store.h"

// Gives "" when no command has the shim, or ninja's variable for it, right after ccache.
static const char *find_in(const char *path) {
    const char *text = file_text(path, SIZE_MAX);
    for (const char *at = text; (at = strstr(at, "ccache ")); at++) {
        const char *start = at;
        while (start > text && !strchr(" \t\n", start[-1]))
            start--;
        const char *end = strchr(at, ' ');
        const char *next = end + strspn(end, " ");
        const char *ccache = text_copy(start, (size_t)(end - start));
        const char *name = path_name(text_until(next, " \r\n"));
        bool is_shim = text_equal(name, "nvcc-shim") || text_starts_with(next, "${LAUNCHER}");
        if (program_is_ccache(ccache) && is_shim)
            return ccache;
    }
    return "";
}

const char *cmake_launcher_ccache(const Plan *plan) {
    const CMakeTree *tree = plan->toolkit.tree;
    const char *object = plan->job.outputs.count ? plan->job.outputs.items[0] : "";
    const char *target_end = strstr(object, ".dir/");
    if (!tree || !target_end)
        return NULL;
    const char *commands = path_join(tree->folder, "build.ninja");
    uint64_t stamp = file_stamp(commands);
    if (!stamp) {
        const char *target = text_copy(object, (size_t)(target_end - object));
        commands = path_join(env_working_folder(), text_format("%s.dir/build.make", target));
        stamp = file_stamp(commands);
    }
    if (!stamp)
        return NULL;
    StoreKey key = {"launcher", hash_text(0, commands), stamp};
    Strings fields = store_read(settings_store(plan->settings), key);
    if (!fields.count) {
        // The versions of CMake differ in which of ninja's two files holds the launchers.
        const char *ccache = find_in(path_join(tree->folder, "CMakeFiles/rules.ninja"));
        fields = STRINGS(*ccache ? ccache : find_in(commands));
        store_write(settings_store(plan->settings), key, fields);
    }
    return *fields.items[0] ? fields.items[0] : NULL;
}
