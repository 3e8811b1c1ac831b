// Gives an old date to the outputs of other settings, so that the build tool makes them again.
#include "nvcc/words.h"
#include "rebuild/outputs.h"

// A cache writes its object after the shim has ended, so that one is known only by its date.
static bool is_as_made(const Output *output) {
    enum { CLOCK_SLACK_SECONDS = 2 };
    FileStatus file = file_status(output->path);
    Provenance made = output->provenance;
    return file.is_regular && (made.stamp ? file.stamp == made.stamp
                                          : file.modified + CLOCK_SLACK_SECONDS >= made.promised);
}

static bool back_date(const Output *output) {
    return is_as_made(output) && file_set_time(output->path, os_conventions.earliest_time);
}

// A Makefile may give each target its own variables, so a difference is not yet a change. There is
// one when an output was last made under others, or when a new output differs from earlier builds.
static bool is_left_behind(const Output *other, const Output *next, const Output *last) {
    Provenance was = other->provenance;
    Provenance now = next->provenance;
    if (now.build && was.build == now.build)
        return false;
    if (was.files != now.files &&
        (text_equal(other->folder, next->folder) || (last && last->provenance.files == was.files)))
        return true;
    if (was.variables == now.variables)
        return false;
    if (last)
        return last->provenance.variables == was.variables;
    // `make BUILD=a` and `make BUILD=b` share a tree, so a new output speaks only for its folder.
    return was.build != now.build && text_equal(path_parent(other->path), path_parent(next->path));
}

size_t stale_before_compile(const Settings *settings, const char *tree, Output next) {
    if (outputs_all_match(settings, tree))
        return 0;
    Outputs outputs = outputs_read(settings, tree);
    const Output *last = NULL;
    VEC_EACH (output, &outputs)
        last = text_equal(output->path, next.path) ? output : last;
    size_t count = 0;
    VEC_EACH (output, &outputs)
        count += output != last && is_left_behind(output, &next, last) && back_date(output);
    return count;
}

static bool is_in_any(const char *path, Strings folders) {
    VEC_EACH (folder, &folders)
        if (path_is_inside(path, *folder))
            return true;
    return false;
}

static const char *real_folder(const char *path) {
    return file_is_folder(path) ? file_real_path(path) : NULL;
}

// The folder that a word gives as the place to build in, as in `-C b` or `--build b`.
static const char *build_folder_in(Strings words, size_t place) {
    const char *word = words.items[place];
    const char *next = place + 1 < words.count ? words.items[place + 1] : NULL;
    Strings flags = STRINGS("-C", "-B", "--build", "--directory");
    VEC_EACH (flag, &flags) {
        const char *rest = text_after(word, *flag);
        if (rest && (*rest == '=' || (*rest && strlen(*flag) == 2)))
            return rest + (*rest == '=');
        // make's own -B takes no folder.
        if (rest && !*rest && next &&
            (!text_equal(word, "-B") || strchr(next, '/') || file_is_folder(next)))
            return next;
    }
    return NULL;
}

typedef struct {
    Strings trees;   // those in or under these folders are built
    Strings outputs; // folders that are values, as in BUILD=b
} Scope;

// Another tree of the same project may be meant to have other settings, so it is left alone.
static Scope scope_of(Strings command) {
    Scope scope = {0};
    Strings others = STRINGS(env_working_folder());
    Strings words = {0};
    VEC_EACH (word, &command) {
        strings_push(&words, *word);
        if (strchr(*word, ' ') && !file_is_folder(*word)) // the script of `sh -c`
            strings_append(&words, text_split(*word, " \t\n;&"));
    }
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        const char *named = build_folder_in(words, i);
        const char *equals = strchr(word, '=');
        const char *folder = real_folder(named ? named : (equals ? equals + 1 : word));
        if (named)
            strings_push(&scope.trees, folder ? folder : named);
        else if (folder)
            strings_push(equals ? &scope.outputs : &others, folder);
    }
    if (!scope.trees.count)
        scope.trees = others;
    return scope;
}

// `by_folder` goes by where the compiler ran, and not by where the output lies.
static Outputs outputs_in(Outputs outputs, Strings folders, bool by_folder) {
    Outputs inside = {0};
    VEC_EACH (output, &outputs)
        if (is_in_any(by_folder ? output->folder : output->path, folders))
            VEC_PUSH(&inside, *output);
    return inside;
}

// For a rule with `restat`, as CMake's and Meson's custom commands are, ninja trusts its log over
// the file's time. No build runs yet, so an intermediate file can simply go.
static void put_out_of_date(const Output *output, const char *tree) {

    if (!file_is_regular(path_join(tree, ".ninja_log")) ||
        !words_match(output->path, "*.o *.obj *.ptx *.cubin *.fatbin"))
        back_date(output);
    else if (is_as_made(output))
        file_remove(output->path);
}

static void check_outputs(const Settings *settings, const char *tree, Outputs outputs) {
    const char *folder = NULL;
    uint64_t files = 0;
    VEC_EACH (output, &outputs) {
        if (!text_equal(folder, output->folder))
            files = settings_files_fingerprint_in(settings->environment, output->folder);
        folder = output->folder;
        // The build itself may have set variables, which it would only set again.
        Provenance was = output->provenance;
        if (was.files != files || (was.variables != settings->variables_fingerprint &&
                                   was.exec != settings->variables_fingerprint))
            put_out_of_date(output, tree);
    }
}

void stale_before_build(const Settings *settings, Strings command) {
    Scope scope = scope_of(command);
    // Every project lies under the home folder and the root.
    Strings projects = {0};
    VEC_EACH (folder, &scope.trees)
        if (!text_equal(*folder, env_get("HOME")) && !text_equal(*folder, path_parent(*folder)))
            strings_push(&projects, *folder);
    Strings trees = outputs_trees(settings);
    VEC_EACH (tree, &trees) {
        bool is_whole = strings_contain(scope.trees, *tree) || is_in_any(*tree, projects);
        bool is_partly = false;
        VEC_EACH (project, &projects)
            is_partly |= path_is_inside(*project, *tree);
        Outputs outputs = is_whole || is_partly ? outputs_read(settings, *tree) : (Outputs){0};
        outputs = is_whole ? outputs : outputs_in(outputs, projects, true);
        Outputs named = outputs_in(outputs, scope.outputs, false);
        check_outputs(settings, *tree, named.count ? named : outputs);
    }
}
