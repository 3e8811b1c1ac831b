#include "parse/spill.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/state.h"
#include "base/windows_path.h"
#include "os/child.h"
#include "parse/command.h"

enum {
    ROOM = 320,               // for --threads, and a cache's path in front
    LEAST_WORTH_A_FILE = 512, // a shorter run may take less room than the file's name
    LINUX_LONGEST_WORD = 128 << 10,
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

// A backslash would hide the closing quote on Windows, so trailing ones go after it.
static const char *line_for(const char *word, Platform platform) {
    size_t length = strlen(word);
    if (platform == PLATFORM_WINDOWS) {
        while (length && word[length - 1] == '\\')
            length--;
        return text_format("\"%.*s\"%s\n", (int)length, word, word + length);
    }
    Buffer line = {0};
    for (const char *c = word; *c; c++) {
        buffer_add(&line, "\\", strchr("\\\" \t\r\n", *c) != NULL);
        buffer_add(&line, c, 1);
    }
    return text_format("%s\n", buffer_text(line));
}

// nvcc.exe reads a file as raw bytes but its command line as text, so only ASCII means the same in
// both. No file can hold a bare quote, or a word's trailing spaces.
static bool suits_a_file(const char *word, Dialect dialect) {
    for (const char *c = word; dialect.platform == PLATFORM_WINDOWS && *c; c++)
        if (*c < ' ' || *c > '~' || *c == '"')
            return false;
    Strings read = {0};
    return *word && !words_from_file(line_for(word, dialect.platform), dialect, &read) &&
           read.count == 1 && text_equal(read.items[0], word);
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
        spill->error = text_format("the command is too long for the system, and its options file "
                                   "%s cannot be written; check the temporary folder",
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
        may_move &= suits_a_file(*word, spill->dialect);
    if (!may_move) {
        end_run(spill);
        strings_append(&spill->argv, words);
        return;
    }
    strings_append(&spill->run, words);
    VEC_EACH (word, &words)
        buffer_add_text(&spill->content, line_for(*word, spill->dialect.platform));
}

// On Linux a command grows this long when an edit puts a large options file's arguments in it.
static bool fits(Strings argv, Platform platform) {
    if (platform == PLATFORM_WINDOWS)
        return windows_command_length(argv) + ROOM <= WINDOWS_LONGEST_COMMAND;
    size_t total = 0;
    VEC_EACH (word, &argv) {
        size_t size = strlen(*word) + 1;
        if (size > LINUX_LONGEST_WORD)
            return false;
        total += size + sizeof *word;
    }
    return total < LINUX_LONGEST_WORD / 2 || total <= os_longest_command();
}

const char *spill_long_command(Strings *argv, Dialect dialect, bool only_names) {
    if (fits(*argv, dialect.platform))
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
    if (!spill.error && dialect.platform == PLATFORM_WINDOWS && length > WINDOWS_LONGEST_COMMAND)
        return text_format("the command is %zu characters long and Windows allows %d; arguments "
                           "with quotes or non-ASCII text cannot move to an options file, so put "
                           "such macros in a header",
                           length, WINDOWS_LONGEST_COMMAND);
    *argv = spill.argv;
    return spill.error;
}
