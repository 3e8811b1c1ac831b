#include "parse/spill.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/state.h"
#include "base/windows_path.h"
#include "parse/command.h"

enum {
    ROOM = 320,               // for --threads, and a cache's path in front
    LEAST_WORTH_A_FILE = 512, // a shorter run may take less room than the file's name
    SECONDS_KEPT = 24 * 60 * 60,
};

static const char file_prefix[] = "nvcc-shim-options-";

typedef struct {
    Dialect dialect;
    bool only_names;
    Strings argv;
    Strings run;    // words that can go in one file
    Buffer content; // of that file
    const char *error;
} Spill;

// nvcc.exe reads a file as raw bytes but its command line as text, so only ASCII means the same in
// both. A file cannot hold a quote, and loses a word's trailing spaces.
static bool suits_a_file(const char *word) {
    for (const char *c = word; *c; c++)
        if (*c < ' ' || *c > '~' || *c == '"')
            return false;
    return *word && !text_ends_with(word, " ");
}

// A backslash would hide the closing quote, so trailing ones go after it.
static void add_line(Buffer *content, const char *word) {
    size_t length = strlen(word);
    while (length && word[length - 1] == '\\')
        length--;
    buffer_format(content, "\"%.*s\"%s\n", (int)length, word, word + length);
}

// The files are named by their content, so compiles may share one and nobody owns it.
static void remove_old_files(const char *folder) {
    Strings names = folder_list(folder);
    VEC_EACH (name, &names) {
        const char *path = path_join(folder, *name);
        uv_stat_t status;
        if (text_starts_with(*name, file_prefix) && file_status(path, &status) &&
            time(NULL) - status.st_mtim.tv_sec > SECONDS_KEPT)
            file_remove(path);
    }
}

static const char *save(Spill *spill) {
    Buffer content = spill->content;
    const char *name =
        text_format("%s%016" PRIx64, file_prefix, hash_bytes(0, content.items, content.count));
    const char *root = os_temporary_folder();
    const char *path = path_join(path_join(root, os_user_folder_name()), name);
    // Windows refuses to replace a file that another nvcc is reading.
    if (!spill->only_names && !state_write(root, name, content.items, content.count) &&
        !(state_folder(root) && file_is_regular(path)))
        spill->error = text_format("the command is too long for Windows, and its options file %s "
                                   "cannot be written; check TEMP",
                                   path);
    return path;
}

static void end_run(Spill *spill) {
    if (spill->content.count < LEAST_WORTH_A_FILE) {
        strings_append(&spill->argv, spill->run);
    } else {
        const char *path = save(spill);
        strings_push(&spill->argv, "--options-file");
        strings_push(&spill->argv, strchr(path, ',') ? text_format("\"%s\"", path) : path);
    }
    spill->run = (Strings){0};
    spill->content = (Buffer){0};
}

// An option and its value stay together, and the user's own files do not sink a level deeper.
static void add_argument(Spill *spill, const Argument *argument) {
    Strings words = argument_words(argument);
    bool may_move = argument->id != OPT_OPTIONS_FILE && argument->id != OPT_THREADS;
    VEC_EACH (word, &words)
        may_move &= suits_a_file(*word) && !words_lose_brackets(*word, spill->dialect);
    if (!may_move) {
        end_run(spill);
        strings_append(&spill->argv, words);
        return;
    }
    strings_append(&spill->run, words);
    VEC_EACH (word, &words)
        add_line(&spill->content, *word);
}

const char *spill_long_command(Strings *argv, Dialect dialect, bool only_names) {
    if (dialect.platform != PLATFORM_WINDOWS ||
        windows_command_length(*argv) + ROOM <= WINDOWS_LONGEST_COMMAND)
        return NULL;
    Command command;
    Spill spill = {.dialect = dialect, .only_names = only_names, .argv = STRINGS(argv->items[0])};
    spill.error =
        command_parse((CommandLine){.arguments = strings_after(*argv, 1)}, dialect, &command);
    if (!only_names && state_folder(os_temporary_folder()))
        remove_old_files(state_folder(os_temporary_folder()));
    VEC_EACH (argument, &command.arguments)
        if (!argument->word.origin.inclusion)
            add_argument(&spill, argument);
    end_run(&spill);
    size_t length = windows_command_length(spill.argv);
    if (!spill.error && length > WINDOWS_LONGEST_COMMAND)
        return text_format("the command is %zu characters long and Windows allows %d; arguments "
                           "with quotes or non-ASCII text cannot move to an options file, so put "
                           "such macros in a header",
                           length, WINDOWS_LONGEST_COMMAND);
    *argv = spill.argv;
    return spill.error;
}
