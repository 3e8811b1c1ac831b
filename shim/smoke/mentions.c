#include "smoke/mentions.h"

#include <string.h>

#include "os/file.h"
#include "os/path.h"
#include "smoke/code.h"

enum { LARGEST_LIST = 16 << 20 };

static bool holds(const char *folder, const char *name) {
    return file_is_regular(path_join(folder, name));
}

const char *mentions_project_root(const char *folder) {
    for (const char *at = folder, *below = NULL; !text_equal(at, below);
         below = at, at = path_parent(at))
        if (holds(at, "CMakeCache.txt"))
            return at;
    // Recursive make.
    while (holds(folder, "Makefile") && holds(path_parent(folder), "Makefile") &&
           !text_equal(path_parent(folder), folder))
        folder = path_parent(folder);
    return folder;
}

static void scan_line(Buffer *line, Strings *codes) {
    const char *text = buffer_text(*line);
    if (line->count && text[strspn(text, " \t")] != '#')
        codes_find(text, codes);
    line->count = 0;
}

// A line at a time, since a large project's list of commands runs to hundreds of megabytes.
static Strings codes_in_file(const char *path) {
    Strings codes = {0};
    int file = file_is_regular(path) ? file_open(path, OPEN_READ, 0) : -1;
    if (file < 0)
        return codes;
    Buffer line = {0};
    char block[32768];
    for (int64_t size; (size = file_read_at(file, block, sizeof block, -1)) > 0;) {
        const char *rest = block;
        for (const char *end; (end = memchr(rest, '\n', (size_t)(block + size - rest)));) {
            buffer_add(&line, rest, (size_t)(end - rest));
            scan_line(&line, &codes);
            rest = end + 1;
        }
        buffer_add(&line, rest, (size_t)(block + size - rest));
    }
    scan_line(&line, &codes);
    file_close(file);
    return codes;
}

static bool share_an_architecture(Strings codes, Strings others) {
    VEC_EACH (code, &codes)
        VEC_EACH (other, &others)
            if (code_architecture(*code) == code_architecture(*other))
                return true;
    return false;
}

// The files of one build count together: CMake's Makefiles keep each target's flags apart.
static void add_files(Strings paths, Strings own_codes, Mentions *mentions) {
    Mentions found = {0};
    bool names_own = false;
    VEC_EACH (path, &paths) {
        Strings codes = codes_in_file(*path);
        names_own = names_own || share_an_architecture(codes, own_codes);
        VEC_PUSH(&found, (Mention){*path, codes});
    }
    if (names_own)
        VEC_EACH (mention, &found)
            VEC_PUSH(mentions, *mention);
}

static Strings cmake_flag_files(const char *root) {
    Buffer list = {0};
    file_read(path_join(path_join(root, "CMakeFiles"), "TargetDirectories.txt"), LARGEST_LIST,
              &list);
    Strings paths = text_split(buffer_text(list), "\r\n");
    VEC_EACH (path, &paths)
        *path = path_join(*path, "flags.make");
    return paths;
}

static Strings codes_in_name(const char *name) {
    Strings codes = {0};
    codes_find(text_lower(name), &codes);
    return codes;
}

static void add_neighbours(const char *source, Strings own_codes, Mentions *mentions) {
    for (const char *path = source; *path_name(path); path = path_parent(path)) {
        if (share_an_architecture(codes_in_name(path_name(path)), own_codes)) {
            Strings names = folder_list(path_parent(path));
            VEC_EACH (name, &names)
                if (text_equal(path_extension(*name), path_extension(path)))
                    VEC_PUSH(mentions,
                             (Mention){path_join(path_parent(path), *name), codes_in_name(*name)});
            return;
        }
        if (text_equal(path_parent(path), path))
            return;
    }
}

Mentions mentions_find(const char *root, const char *folder, const char *source,
                       Strings own_codes) {
    Mentions mentions = {0};
    // Ninja's file is always current. A list of commands may be left from other targets.
    const char *listing = holds(root, "build.ninja") ? "build.ninja" : "compile_commands.json";
    add_files(STRINGS(path_join(root, listing)), own_codes, &mentions);
    add_files(cmake_flag_files(root), own_codes, &mentions);
    add_files(STRINGS(path_join(root, "Makefile"), path_join(folder, "Makefile"),
                      path_join(folder, "makefile"), path_join(folder, "GNUmakefile")),
              own_codes, &mentions);
    add_neighbours(source, own_codes, &mentions);
    return mentions;
}
