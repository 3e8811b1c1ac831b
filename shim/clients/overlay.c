#include "clients/overlay.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/env.h"
#include "base/file.h"
#include "base/message.h"
#include "base/path.h"
#include "base/windows_path.h"
#include "commands.h"
#include "toolkit/pin.h"
#include "toolkit/places.h"

// Lists what the shim made, one "SIZE NAME" a line. Nothing else is ever replaced or removed.
#define LIST_NAME ".nvcc-shim-overlay"

enum { LARGEST_LIST = 16 << 20 };

typedef enum { PART_LINK, PART_SHIM, PART_PIN } PartKind;

typedef struct {
    PartKind kind;
    const char *name;   // under the overlay
    const char *source; // what it links to or copies; a pin's text
    uint64_t size;      // tells a copy from a file that the user put in its place
} Part;

typedef VEC(Part) Parts;

static int by_name(const void *a, const void *b) {
    return strcmp(((const Part *)a)->name, ((const Part *)b)->name);
}

static void sort(Parts *parts) {
    if (parts->count)
        qsort(parts->items, parts->count, sizeof *parts->items, by_name);
}

static const Part *find(Parts parts, const char *name) {
    Part key = {.name = name};
    return parts.count ? bsearch(&key, parts.items, parts.count, sizeof key, by_name) : NULL;
}

static void add_part(Parts *parts, PartKind kind, const char *name, const char *source) {
    uv_stat_t status;
    if (kind == PART_PIN)
        VEC_PUSH(parts, (Part){kind, name, source, strlen(source)});
    else if (file_status(source, &status) && !strchr(name, '\n'))
        VEC_PUSH(parts, (Part){kind, name, source, status.st_size});
}

// CMake checks for the exact name that it was given, and Windows runs only the one with .exe.
static void add_shim(Parts *parts, const Toolkit *toolkit, const char *folder) {
    add_part(parts, PART_PIN, path_join(folder, PIN_NAME), text_format("%s\n", toolkit->nvcc));
    add_part(parts, PART_SHIM, path_join(folder, "nvcc"), env_own_path());
    if (os_platform == PLATFORM_WINDOWS)
        add_part(parts, PART_SHIM, path_join(folder, "nvcc.exe"), env_own_path());
}

static Parts wanted_parts(const Toolkit *toolkit, const char *front) {
    Parts parts = {0};
    add_shim(&parts, toolkit, "bin");
    if (front)
        add_shim(&parts, toolkit, front);
    Strings names = folder_list(toolkit->root);
    VEC_EACH (name, &names)
        if (!text_equal(text_lower(*name), "bin") && !text_equal(*name, LIST_NAME))
            add_part(&parts, PART_LINK, *name, path_join(toolkit->root, *name));
    const char *bin = path_join(toolkit->root, "bin");
    names = folder_list(bin);
    VEC_EACH (name, &names)
        if (!text_equal(places_program_name(os_platform, *name), "nvcc") &&
            !text_equal(*name, PIN_NAME))
            add_part(&parts, PART_LINK, path_join("bin", *name), path_join(bin, *name));
    sort(&parts);
    return parts;
}

static Parts listed_parts(const char *list) {
    Parts parts = {0};
    Strings lines = text_split(list, "\n");
    VEC_EACH (line, &lines) {
        char *name;
        uint64_t size = strtoull(*line, &name, 10);
        if (*name == ' ')
            VEC_PUSH(&parts, (Part){.name = name + 1, .size = size});
    }
    sort(&parts);
    return parts;
}

static const char *list_of(Parts parts) {
    Buffer list = {0};
    VEC_EACH (part, &parts)
        buffer_format(&list, "%" PRIu64 " %s\n", part->size, part->name);
    return buffer_text(list);
}

static const char *link_target(const char *path) {
    uv_fs_t request;
    int error = uv_fs_readlink(NULL, &request, path, NULL);
    const char *target = error ? NULL : text_copy(request.ptr, strlen(request.ptr));
    uv_fs_req_cleanup(&request);
    return target;
}

static bool is_taken(const char *path) {
    uv_stat_t status;
    return file_status(path, &status) || link_target(path);
}

// A link that the shim made ends in the name that it has in the overlay.
static bool is_ours(const char *folder, const Part *listed) {
    if (!listed)
        return false;
    const char *path = path_join(folder, listed->name);
    const char *target = link_target(path);
    uv_stat_t status;
    return target ? text_ends_with(target, listed->name)
                  : file_status(path, &status) && status.st_size == listed->size;
}

static bool is_current(const char *path, const Part *part) {
    Buffer text = {0};
    if (part->kind == PART_PIN)
        return !file_read(path, part->size, &text) && text_equal(buffer_text(text), part->source);
    const char *target = link_target(path);
    if (target)
        return part->kind == PART_LINK && text_equal(target, part->source);
    uv_stat_t made;
    uv_stat_t source;
    return file_status(path, &made) && file_status(part->source, &source) &&
           made.st_size == source.st_size && made.st_mtim.tv_sec == source.st_mtim.tv_sec;
}

// The copy keeps its time, by which ccache knows a compiler.
static int make_copy(const char *source, const char *path) {
    uv_stat_t status;
    Buffer bytes = {0};
    int error = file_status(source, &status) ? file_read(source, SIZE_MAX, &bytes) : UV_ENOENT;
    if (!error)
        error = file_replace(path, bytes.items, bytes.count, 0755);
    uv_fs_t request;
    double time = (double)status.st_mtim.tv_sec;
    if (!error) {
        uv_fs_utime(NULL, &request, path, time, time, NULL);
        uv_fs_req_cleanup(&request);
    }
    return error;
}

// Windows keeps symbolic links for administrators. Junctions, hard links and copies are for anyone.
static int make_link(const char *source, const char *path) {
    file_remove(path);
    bool symbolic = os_platform != PLATFORM_WINDOWS || file_is_folder(source);
    uv_fs_t request;
    int error = symbolic ? uv_fs_symlink(NULL, &request, source, path, UV_FS_SYMLINK_JUNCTION, NULL)
                         : uv_fs_link(NULL, &request, source, path, NULL);
    uv_fs_req_cleanup(&request);
    if (error == UV_EEXIST) // another shim is making the same overlay
        return 0;
    return error && !symbolic ? make_copy(source, path) : error;
}

static int make_part(const char *path, const Part *part) {
    if (part->kind == PART_PIN)
        return file_replace(path, part->source, part->size, 0644);
    return part->kind == PART_SHIM ? make_copy(part->source, path) : make_link(part->source, path);
}

// Leaves out of `wanted` the links whose place the user has taken.
static const char *give_way(const char *folder, Parts listed, Parts *wanted) {
    Parts kept = {0};
    VEC_EACH (part, wanted) {
        const char *path = path_join(folder, part->name);
        if (!is_taken(path) || is_current(path, part) || is_ours(folder, find(listed, part->name)))
            VEC_PUSH(&kept, *part);
        else if (part->kind != PART_LINK)
            return text_format("%s is not the shim's own file; move it away first", path);
    }
    *wanted = kept;
    return NULL;
}

static const char *write_list(const char *folder, Parts parts) {
    const char *list = list_of(parts);
    int error = folder_make(folder, 0755)
                    ? file_replace(path_join(folder, LIST_NAME), list, strlen(list), 0644)
                    : UV_ENOTDIR;
    return error ? text_format("cannot write in %s: %s", folder, uv_strerror(error)) : NULL;
}

static const char *make_parts(const char *folder, Parts parts) {
    VEC_EACH (part, &parts) {
        const char *path = path_join(folder, part->name);
        if (is_current(path, part))
            continue;
        int error = folder_make(path_parent(path), 0755) ? make_part(path, part) : UV_ENOTDIR;
        if (error)
            return text_format("cannot make %s: %s", path, uv_strerror(error));
    }
    return NULL;
}

static bool is_plain_name(const char *name) {
    const char *parent = path_parent(name);
    return !strstr(name, "..") && (text_equal(parent, ".") || text_equal(parent, "bin"));
}

const char *overlay_make(const Toolkit *toolkit, const char *folder, const char *front) {
    if (!env_own_path() || !file_is_regular(env_own_path()))
        return "cannot find the shim's own program to copy it";
    if (link_target(path_join(folder, "bin")))
        return text_format("%s is a link, and the shim does not write through one",
                           path_join(folder, "bin"));
    Buffer list = {0};
    file_read(path_join(folder, LIST_NAME), LARGEST_LIST, &list);
    Parts listed = listed_parts(buffer_text(list));
    Parts wanted = wanted_parts(toolkit, front);
    const char *error = give_way(folder, listed, &wanted);
    if (error)
        return error;
    VEC_EACH (part, &listed)
        if (!find(wanted, part->name) && is_plain_name(part->name) && is_ours(folder, part))
            file_remove(path_join(folder, part->name));
    // A first list is written before the parts, so that a run that is cut short can be repeated.
    error = listed.count ? NULL : write_list(folder, wanted);
    if (!error)
        error = make_parts(folder, wanted);
    bool list_stands = !listed.count || text_equal(buffer_text(list), list_of(wanted));
    return error || list_stands ? error : write_list(folder, wanted);
}

// The real path that a folder will have once it is made.
static const char *real_path_to_be(const char *path) {
    Strings missing = {0};
    const char *real;
    while (!(real = file_real_path(path)) && !text_equal(path_parent(path), path)) {
        const char *parent = path_parent(path);
        strings_push(&missing, text_split(path + strlen(parent), "/\\").items[0]);
        path = parent;
    }
    real = real ? real : path;
    while (missing.count) {
        const char *name = missing.items[--missing.count];
        if (!text_equal(name, "."))
            real = text_equal(name, "..") ? path_parent(real) : path_join(real, name);
        const char *resolved = file_real_path(real);
        real = resolved ? resolved : real;
    }
    return real;
}

static const char *check_folder(const Toolkit *toolkit, const char *folder) {
    if (places_is_inside(folder, toolkit->root))
        return text_format("%s is inside the real toolkit, %s; choose a folder outside it", folder,
                           toolkit->root);
    if (file_is_regular(path_join(folder, LIST_NAME)))
        return NULL;
    if (is_taken(folder) && (!file_is_folder(folder) || folder_list(folder).count))
        return text_format("%s is neither empty nor an overlay; choose a new folder", folder);
    return NULL;
}

int overlay_command(Strings arguments) {
    if (arguments.count != 1 || !*arguments.items[0] || *arguments.items[0] == '-')
        message_fatal("usage: nvcc-shim --overlay DIR");
    const char *given = arguments.items[0];
    given = os_platform == PLATFORM_WINDOWS ? windows_path_tidy(given) : given;
    const char *folder = real_path_to_be(path_join(env_working_folder(), given));

    Settings settings;
    Toolkit toolkit;
    message_fatal_if(settings_load(FOR_INSPECTION, &settings));
    message_fatal_if(toolkit_find(&settings, NULL, &toolkit));
    message_fatal_if(check_folder(&toolkit, folder));
    message_fatal_if(overlay_make(&toolkit, folder, NULL));
    printf("%s is an overlay of CUDA %s (%s)\n", folder, version_text(toolkit.version),
           toolkit.nvcc);
    return 0;
}
