#include "nvcc/spill.h"

#include "base/windows_path.h"
#include "os/child.h"

enum {
    ROOM = 320,               // for --threads, and a cache's path in front
    LEAST_WORTH_A_FILE = 512, // a shorter run may take less room than the file's name
    LINUX_LONGEST_WORD = 128 << 10,
};

// Neighbouring arguments that can go in one file.
typedef struct {
    Command *command;
    const char *root;
    StoredFiles *files;
    VEC(Argument *) arguments;
    Buffer content;
} Spill;

// A backslash would hide the closing quote on Windows, so trailing ones go after it.
static const char *line_for(const char *word, Platform platform) {
    size_t length = strlen(word);
    if (platform == PLATFORM_WINDOWS) {
        while (length && word[length - 1] == '\\')
            length--;
        return text_format("\"%.*s\"%s\n", (int)length, word, word + length);
    }
    return text_format("%s\n", text_escape(word, "\\\" \t\r\n", "\\"));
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

static void end_run(Spill *spill) {
    Buffer content = spill->content;
    if (content.count >= LEAST_WORTH_A_FILE) {
        uint64_t key = hash_bytes(0, content.items, content.count);
        StoredFile file = {spill->root, text_format("nvcc-shim-options-%016" PRIx64, key),
                           content.items};
        VEC_PUSH(spill->files, file);
        const char *path = store_file_path(file);
        VEC_EACH (argument, &spill->arguments)
            command_remove(spill->command, *argument);
        command_replace(
            spill->command, spill->arguments.items[0],
            STRINGS("--options-file", strchr(path, ',') ? text_format("\"%s\"", path) : path));
    }
    spill->arguments.count = 0;
    spill->content = (Buffer){0};
}

// An option and its value stay together, and the user's own files do not sink a level deeper.
static void add_argument(Spill *spill, Argument *argument) {
    Dialect dialect = spill->command->dialect;
    Strings words = argument_words(argument);
    bool may_move = argument->id != OPT_OPTIONS_FILE && argument->id != OPT_THREADS;
    VEC_EACH (word, &words)
        may_move &= suits_a_file(*word, dialect);
    if (!may_move) {
        end_run(spill);
        return;
    }
    VEC_PUSH(&spill->arguments, argument);
    VEC_EACH (word, &words)
        buffer_add_text(&spill->content, line_for(*word, dialect.platform));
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

const char *spill_long_command(const char *program, Command *command, const char *root,
                               StoredFiles *files) {
    Platform platform = command->dialect.platform;
    if (fits(command_argv(program, command), platform))
        return NULL;
    Spill spill = {command, root, .files = files};
    VEC_EACH (argument, &command->arguments)
        if (!argument->word.origin.inclusion &&
            (command->has_taken_variables || !argument->word.origin.is_environment))
            add_argument(&spill, argument);
    end_run(&spill);
    size_t length = windows_command_length(command_argv(program, command));
    if (platform != PLATFORM_WINDOWS || length <= WINDOWS_LONGEST_COMMAND)
        return NULL;
    return text_format("the command is %zu characters long and Windows allows %d; arguments "
                       "with quotes or non-ASCII text cannot move to an options file, so put "
                       "such macros in a header",
                       length, WINDOWS_LONGEST_COMMAND);
}
