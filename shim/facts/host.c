#include "facts/host.h"

#include "facts/programs.h"

// The fields of the stored answer. The include folders come last.
enum { FIELD_KIND, FIELD_VERSION, FIELD_GLIBC, FIELD_TARGET, FIELD_FOLDERS };

static const char *const kind_names[] = {
    [HOST_UNKNOWN] = "unknown", [HOST_GCC] = "gcc", [HOST_CLANG] = "clang", [HOST_MSVC] = "msvc"};

const char *host_kind_name(HostKind kind) {
    return kind_names[kind];
}

const char *host_kind_title(HostKind kind) {
    return kind == HOST_MSVC ? "MSVC" : kind_names[kind];
}

static unsigned macro_number(const char *macros, const char *name) {
    return text_number_after(macros, text_format("#define %s ", name));
}

static Version macro_version(const char *macros, const char *major, const char *minor,
                             const char *patch) {
    return (Version){macro_number(macros, major), macro_number(macros, minor),
                     patch ? macro_number(macros, patch) : 0};
}

Host host_read_gnu(const char *macros, const char *log) {
    Version clang =
        macro_version(macros, "__clang_major__", "__clang_minor__", "__clang_patchlevel__");
    Version gcc = macro_version(macros, "__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__");
    Host host = {
        .kind = clang.major ? HOST_CLANG : (gcc.major ? HOST_GCC : HOST_UNKNOWN),
        .version = clang.major ? clang : gcc,
        .glibc = macro_version(macros, "__GLIBC__", "__GLIBC_MINOR__", NULL),
    };
    // The words around the list are translated. Its folders are the indented lines.
    const char *list = strstr(log, "#include <...>");
    Strings lines = strings_after(text_split(list ? list : "", "\r\n"), 1);
    for (size_t i = 0; i < lines.count && lines.items[i][0] == ' '; i++)
        strings_push(&host.include_folders, text_trim(lines.items[i]));
    return host;
}

Host host_read_msvc(const char *banner) {
    Host host = {.kind = HOST_MSVC, .version = version_read(banner)};
    Strings words = text_split(text_until(banner, "\r\n"), " ");
    VEC_EACH (word, &words)
        if (words_match(*word, "x64 x86 ARM64 ARM"))
            host.target = *word;
    return host;
}

static const char *find_path(const Toolkit *toolkit, const char *ccbin) {
    const char *name = os_conventions.host_compiler;
    if (!ccbin && version_number(toolkit->version) >= VERSION(12, 6))
        ccbin = env_get("NVCC_CCBIN");
    if (ccbin && *ccbin) {
        if (path_name(ccbin) != ccbin || file_is_folder(ccbin)) {
            const char *path = program_find(ccbin);
            return path ? path : program_find(path_join(ccbin, name));
        }
        name = ccbin;
    }
    // nvcc puts its own folder first on PATH, and a conda environment keeps its compilers there.
    const char *bin = toolkit->root ? path_join(toolkit->root, "bin") : NULL;
    const char *beside = bin ? program_find(path_join(bin, name)) : NULL;
    return beside ? beside : program_find(name);
}

static Host ask(const char *path, bool *is_complete) {
    if (text_equal(program_name(path), "cl")) {
        Answer answer = question_ask(STRINGS(path));
        *is_complete = !question_was_interrupted(answer);
        return host_read_msvc(buffer_text(answer.errors.count ? answer.errors : answer.output));
    }
    // limits.h is the smallest header that brings in the C library's version.
    Strings argv = STRINGS(path, "-E", "-dM", "-v", "-x", "c++", "-include", "limits.h", "-");
    Answer answer = question_ask(argv);
    *is_complete = answer.succeeded;
    if (question_was_interrupted(answer))
        message_warning("%s, so this call goes without the rules that need its answer",
                        question_failure(argv, answer));
    return host_read_gnu(buffer_text(answer.output), buffer_text(answer.errors));
}

static Strings to_fields(Host host) {
    Strings fields = STRINGS(kind_names[host.kind], version_text(host.version),
                             version_text(host.glibc), host.target ? host.target : "");
    return strings_concat(fields, host.include_folders);
}

static Host from_fields(Strings fields) {
    Host host = {
        .version = version_read(fields.items[FIELD_VERSION]),
        .glibc = version_read(fields.items[FIELD_GLIBC]),
        .target = *fields.items[FIELD_TARGET] ? fields.items[FIELD_TARGET] : NULL,
        .include_folders = strings_after(fields, FIELD_FOLDERS),
    };
    for (size_t kind = 0; kind < COUNT_OF(kind_names); kind++)
        if (text_equal(fields.items[FIELD_KIND], kind_names[kind]))
            host.kind = (HostKind)kind;
    return host;
}

Host host_find(const Settings *settings, const Toolkit *toolkit, const char *ccbin) {
    const char *path = find_path(toolkit, ccbin);
    if (!path)
        return (Host){0};
    StoreKey key = {"host", hash_text(0, path), file_stamp(path)};
    key.subject = hash_text(key.subject, env_get("CPATH"));
    key.subject = hash_text(key.subject, env_get("CPLUS_INCLUDE_PATH"));
    uint64_t stamp = hash_text(key.stamp, path);
    // The C library's headers are upgraded apart from the compiler.
    key.stamp = hash_number(key.stamp, file_stamp("/usr/include/features.h"));

    Strings fields = store_read(settings_store(settings), key);
    bool is_new_answer = false;
    Host host = fields.count >= FIELD_FOLDERS ? from_fields(fields) : ask(path, &is_new_answer);
    if (is_new_answer && host.version.major)
        store_write(settings_store(settings), key, to_fields(host));
    host.path = path;
    host.stamp = stamp;
    return host;
}
