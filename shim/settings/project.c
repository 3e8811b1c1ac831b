#include "settings/project.h"

#include <jansson.h>
#include <string.h>

#include "os/env.h"
#include "os/file.h"
#include "os/handoff.h"
#include "os/path.h"
#include "os/system.h"

#define PROJECT_FILE "nvcc-shim.ini"

enum { LARGEST_CACHE = 64 << 20 };

static const char *cmake_sources(const char *folder) {
    static const char key[] = "\nCMAKE_HOME_DIRECTORY:INTERNAL=";
    Nearby cache = nearby_open(folder, "CMakeCache.txt");
    if (!cache.path)
        return NULL;
    Buffer text = {0};
    file_read_rest(cache.file, LARGEST_CACHE, &text);
    file_close(cache.file);
    const char *line = strstr(buffer_text(text), key);
    const char *value = line ? line + strlen(key) : "";
    return path_from_user(text_copy(value, strcspn(value, "\r\n")));
}

static bool is_projects(const char *path, const char *folder) {
    // Windows cannot open a folder as a file.
    return os_ownership(path, folder) == OWNERSHIP_PROJECT &&
           (os_platform == PLATFORM_WINDOWS ||
            os_ownership(path_parent(path), folder) == OWNERSHIP_PROJECT);
}

// Meson runs every compile at the top of its tree.
static const char *meson_sources(const char *folder) {
    const char *path = path_join(folder, "meson-info/meson-info.json");
    Buffer text = {0};
    if (!file_is_regular(path) || !is_projects(path, folder) ||
        file_read(path, LARGEST_CACHE, &text))
        return NULL;
    json_t *info = json_loads(buffer_text(text), 0, NULL);
    const char *found =
        json_string_value(json_object_get(json_object_get(info, "directories"), "source"));
    const char *sources = found ? text_copy(found, strlen(found)) : NULL;
    json_decref(info);
    return sources;
}

static void look_also_in(const char *folder, Nearby *found) {
    if (!folder || !path_is_absolute(folder))
        return;
    Nearby more = nearby_open(folder, PROJECT_FILE);
    found->path = more.path;
    found->file = more.file;
    VEC_EACH (refusal, &more.refused)
        VEC_PUSH(&found->refused, *refusal);
}

Nearby project_open(const char *folder, const char *exported) {
    Nearby found = nearby_open(folder, PROJECT_FILE);
    if (!found.path)
        look_also_in(cmake_sources(folder), &found);
    if (!found.path)
        look_also_in(meson_sources(folder), &found);
    if (!found.path)
        look_also_in(exported, &found);
    return found;
}

// The folder that a word names, as in `src`, `-Ssrc`, `./src[extra]` or `src/setup.py`.
static const char *folder_in(const char *word) {
    const char *rest = text_after(word, "-S");
    const char *path = rest ? rest : word;
    if (!file_stamp(path))
        path = text_copy(path, strcspn(path, "["));
    if (!file_is_folder(path) && file_is_regular(path))
        path = path_parent(path);
    return file_is_folder(path) ? file_real_path(path) : NULL;
}

static bool holds_build_script(const char *folder) {
    Strings names = STRINGS("CMakeLists.txt", "meson.build", "pyproject.toml", "setup.py",
                            "Makefile", "configure", PROJECT_FILE);
    VEC_EACH (name, &names)
        if (file_is_regular(path_join(folder, *name)))
            return true;
    return false;
}

static bool export_if_project(const char *folder, Variables *environment) {
    Nearby found = nearby_open(folder, PROJECT_FILE);
    if (found.path)
        file_close(found.file);
    if (found.path || found.refused.count)
        variables_set(environment, PROJECT_VARIABLE, folder);
    return found.path != NULL;
}

void project_export(Strings command, Variables *environment) {
    VEC_EACH (word, &command) {
        const char *folder = folder_in(*word);
        if (folder && holds_build_script(folder) && export_if_project(folder, environment))
            return;
    }
    export_if_project(env_working_folder(), environment);
}
