#include "toolkit/callback.h"

#include <string.h>

#include "base/env.h"
#include "base/path.h"
#include "base/text.h"

// Each variable of this name holds "=" and the user's value, or "unset".
#define SAVED_PREFIX "_NVCC_SHIM_SAVED_"

static void replace(const char *name, const char *value) {
    const char *own = env_get(name);
    env_set(text_format(SAVED_PREFIX "%s", name), own ? text_format("=%s", own) : "unset");
    env_set(name, value);
}

void callback_set(void) {
    const char *shim = env_own_path();
    const char *path = env_get("PATH");
    // ccache splits its prefix at spaces, so a shim in "Program Files" is reached through PATH.
    if (shim && strchr(shim, ' ') && path) {
        replace("PATH", path);
        env_set_paths("PATH", STRINGS(path_parent(shim), path));
        shim = path_name(shim);
    }
    replace("CCACHE_PREFIX", shim);
    replace("CCACHE_PREFIX_CPP", shim);
    replace("CCACHE_COMPILERTYPE", "nvcc");
}

void callback_undo(void) {
    Strings names = env_names(SAVED_PREFIX);
    VEC_EACH (name, &names) {
        env_set(text_after(*name, SAVED_PREFIX), text_after(env_get(*name), "="));
        env_set(*name, NULL);
    }
}
