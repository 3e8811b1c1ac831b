// A stand-in for nvcc.exe, of the version in the release.txt beside it. It prints its own path and
// each argument in brackets, and then obeys its macros, in their order:
//
//     -DTAKE=N       takes N megabytes, little by little
//     -DSTART=NAME   starts a copy of itself, NAME.exe, which takes 100 MB and waits for NAME.stop
//     -DMARK=TEXT    adds a line to the file `journal`
//     -DSLEEP=MS     sleeps
//     -DAWAIT=FILE   waits until the file exists
//     -DUNLESS=FILE  skips the remaining macros if the file exists, and makes it
//     -DSAY=TEXT     prints a line on stderr
//     -DFLOOD=N      prints N kilobytes on each stream
//     -DECHO         copies stdin to stdout
//     -DEXIT=CODE    exits
//
// The program that it "links" is a copy of itself. A copy named NAME.exe only prints the file
// NAME.says, where there is one.
#include <windows.h>

#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/text.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "os/system.h"
#include "os/win32/internal.h"

// Read by Windows' own parser, so that the shim's quoting is not checked against itself.
static Strings read_arguments(void) {
    int count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    Strings arguments = {0};
    for (int i = 1; i < count; i++)
        strings_push(&arguments, wide_to_text(wide[i]));
    return arguments;
}

static void print_version(void) {
    Buffer release = {0};
    file_read(path_join(path_parent(env_own_path()), "release.txt"), 100, &release);
    printf("Cuda compilation tools, release %s, V%s.1\r\n", buffer_text(release),
           buffer_text(release));
}

static void take(const char *megabytes) {
    enum { MEGABYTE = 1 << 20 };
    for (unsigned long left = strtoul(megabytes, NULL, 10); left > 0; left--) {
        memset(VirtualAlloc(NULL, MEGABYTE, MEM_COMMIT, PAGE_READWRITE), 1, MEGABYTE);
        Sleep(2);
    }
}

static void await(const char *path) {
    while (!file_is_regular(path))
        Sleep(20);
}

static void start(const char *name) {
    const wchar_t *copy = wide_from_text(text_format(".\\%s.exe", name));
    CopyFileW(wide_from_text(env_own_path()), copy, TRUE);
    wchar_t *line = wide_from_text(
        text_format("%s.exe -DTAKE=100 -DUNLESS=%s.ready -DAWAIT=%s.stop", name, name, name));
    // With no stream of the test's, so that the test does not wait for it.
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION started;
    CreateProcessW(copy, line, NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL, &startup, &started);
    await(text_format("%s.ready", name));
}

static void mark(const char *text) {
    int journal = file_open("journal", OPEN_WRITE | OPEN_CREATE | OPEN_APPEND, 0644);
    file_write_at(journal, text_format("%s\n", text), strlen(text) + 1, -1);
    file_close(journal);
}

static void sleep_for(const char *milliseconds) {
    Sleep(strtoul(milliseconds, NULL, 10));
}

static void unless(const char *path) {
    if (file_is_regular(path))
        exit(0);
    file_replace(path, "", 0, 0644);
}

static void say(const char *text) {
    file_write_at(FILE_STDERR, text_format("%s\r\n", text), strlen(text) + 2, -1);
}

static void flood(const char *kilobytes) {
    const char *line = text_format("%1023s\n", "flood");
    for (unsigned long left = strtoul(kilobytes, NULL, 10); left > 0; left--) {
        file_write_at(FILE_STDOUT, line, strlen(line), -1);
        file_write_at(FILE_STDERR, line, strlen(line), -1);
    }
}

static void echo(const char *nothing) {
    (void)nothing;
    Buffer input = {0};
    file_read_rest(FILE_STDIN, SIZE_MAX, &input);
    file_write_at(FILE_STDOUT, input.items, input.count, -1);
}

static void exit_with(const char *code) {
    exit((int)strtoul(code, NULL, 0));
}

static const struct {
    const char *prefix;
    void (*obey)(const char *value);
} orders[] = {
    {"-DTAKE=", take},   {"-DSTART=", start},    {"-DMARK=", mark}, {"-DSLEEP=", sleep_for},
    {"-DAWAIT=", await}, {"-DUNLESS=", unless},  {"-DSAY=", say},   {"-DFLOOD=", flood},
    {"-DECHO", echo},    {"-DEXIT=", exit_with},
};

int main(int argc, char **argv) {
    os_start(argc, argv);
    SetConsoleCtrlHandler(NULL, TRUE); // so that it is the shim that has to end it
    Strings arguments = read_arguments();
    Buffer speech = {0};
    if (!file_read(text_format("%s.says", path_stem(env_own_path())), SIZE_MAX, &speech))
        return fputs(buffer_text(speech), stdout) < 0;
    if (strings_contain(arguments, "--version")) {
        print_version();
        return 0;
    }
    printf("ran %s\n", env_own_path());
    VEC_EACH (argument, &arguments)
        printf("[%s]\n", *argument);
    fflush(stdout);
    VEC_EACH (argument, &arguments) {
        for (size_t i = 0; i < COUNT_OF(orders); i++)
            if (text_starts_with(*argument, orders[i].prefix))
                orders[i].obey(text_after(*argument, orders[i].prefix));
        if (text_equal(*argument, "-o") && argument[1] && text_ends_with(argument[1], ".exe"))
            CopyFileW(wide_from_text(env_own_path()), wide_from_text(argument[1]), FALSE);
    }
    return 0;
}
