// Finds the targets that a project names for files which it has not compiled yet. A place counts
// only when it also names a target of this compile. Otherwise the targets come from somewhere else.
#include "smoke/build_folder.h"

enum { LARGEST_LIST = 16 << 20 };

static void add_target(CodeKind kind, const char *number, Targets *targets) {
    size_t digits = strspn(number, "0123456789");
    bool has_suffix = number[digits] == 'a' || number[digits] == 'f';
    Architecture code = architecture_read(text_copy(number, digits + has_suffix));
    if (code.number && digits <= 3 && !isalnum((unsigned char)number[digits + has_suffix]))
        targets_add(targets, (Target){.kind = kind, .code = code});
}

void targets_find_in(const char *text, Targets *targets) {
    for (const char *at = text; (at = strstr(at, "sm")); at += 2)
        if (at == text || !isalnum((unsigned char)at[-1]))
            add_target(CODE_SASS, at + 2 + (at[2] == '_'), targets);
    // In arch=compute_80,code=sm_80 the PTX is only a step on the way.
    for (const char *at = text; (at = strstr(at, "compute_")); at++) {
        bool follows_arch = at - text >= 5 && !memcmp(at - 5, "arch=", 5);
        bool is_option = follows_arch && at - text >= 6 && at[-6] == '-';
        if (!follows_arch || is_option)
            add_target(CODE_PTX, at + strlen("compute_"), targets);
    }
}

static Targets targets_in(const char *text) {
    Targets targets = {0};
    targets_find_in(text_lower(text), &targets);
    return targets;
}

// By CUDA's rules of compatibility.
static bool any_runs_on(Targets targets, WantedGpu gpu) {
    VEC_EACH (target, &targets) {
        Architecture built = target->code;
        bool is_ptx = target->kind == CODE_PTX;
        if (built.number > gpu.architecture || (is_ptx && !gpu.takes_ptx))
            continue;
        bool is_same_major = built.number / 10 == gpu.architecture / 10;
        if (built.suffix == 'a' ? built.number == gpu.architecture
                                : is_same_major || (is_ptx && !built.suffix))
            return true;
    }
    return false;
}

bool target_names_run_on(const char *names, WantedGpu gpu) {
    return strstr(names, "native") || any_runs_on(targets_in(names), gpu);
}

static void scan_line(Buffer *line, Targets *targets) {
    const char *text = buffer_text(*line);
    if (line->count && text[strspn(text, " \t")] != '#')
        targets_find_in(text, targets);
    line->count = 0;
}

// A line at a time, since a large project's list of commands runs to hundreds of megabytes.
static Targets targets_in_file(const char *path) {
    Targets targets = {0};
    int file = file_is_regular(path) ? file_open(path, OPEN_READ, 0) : -1;
    if (file < 0)
        return targets;
    Buffer line = {0};
    char block[32768];
    for (int64_t size; (size = file_read_at(file, block, sizeof block, -1)) > 0;) {
        const char *rest = block;
        for (const char *end; (end = memchr(rest, '\n', (size_t)(block + size - rest)));) {
            buffer_add(&line, rest, (size_t)(end - rest));
            scan_line(&line, &targets);
            rest = end + 1;
        }
        buffer_add(&line, rest, (size_t)(block + size - rest));
    }
    scan_line(&line, &targets);
    file_close(file);
    return targets;
}

static bool includes_own_target(const BuildFolder *build, Targets targets) {
    VEC_EACH (target, &targets)
        VEC_EACH (own, &build->config->targets)
            if (target->code.number == own->code.number)
                return true;
    return false;
}

// The files of one build count together: CMake's Makefiles keep each target's flags apart.
static const char *search_files(const BuildFolder *build, Strings paths, WantedGpu gpu) {
    const char *found = NULL;
    bool names_own = false;
    VEC_EACH (path, &paths) {
        Targets targets = targets_in_file(*path);
        names_own = names_own || includes_own_target(build, targets);
        if (!found && any_runs_on(targets, gpu))
            found = *path;
    }
    return names_own ? found : NULL;
}

static Strings cmake_flag_files(const char *root) {
    const char *list = path_join(root, "CMakeFiles/TargetDirectories.txt");
    Strings paths = text_split(file_text(list, LARGEST_LIST), "\r\n");
    VEC_EACH (path, &paths)
        *path = path_join(*path, "flags.make");
    return paths;
}

// Looks beside the source, or beside the nearest folder above it, whose name holds its target.
static const char *search_names(const BuildFolder *build, WantedGpu gpu) {
    const char *path = build->source;
    for (; !includes_own_target(build, targets_in(path_name(path))); path = path_parent(path))
        if (!*path_name(path) || text_equal(path_parent(path), path))
            return NULL;
    Strings names = folder_list(path_parent(path));
    VEC_EACH (name, &names)
        if (text_equal(path_extension(*name), path_extension(path)) &&
            any_runs_on(targets_in(*name), gpu))
            return path_join(path_parent(path), *name);
    return NULL;
}

const char *build_files_search(const BuildFolder *build, WantedGpu gpu) {
    const char *root = build->record.root;
    const char *folder = build->path;
    // Ninja's file is always current. A list of commands may be left from other targets.
    const char *ninja = path_join(root, "build.ninja");
    const char *listing = file_is_regular(ninja) ? ninja : path_join(root, "compile_commands.json");
    Strings makefiles = STRINGS(path_join(root, "Makefile"), path_join(folder, "Makefile"),
                                path_join(folder, "makefile"), path_join(folder, "GNUmakefile"));
    const char *found = search_files(build, STRINGS(listing), gpu);
    found = found ? found : search_files(build, cmake_flag_files(root), gpu);
    found = found ? found : search_files(build, makefiles, gpu);
    return found ? found : search_names(build, gpu);
}
