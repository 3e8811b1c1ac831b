// What the files of os/win32/ offer to each other.
#pragma once

#include "os/child.h"

// wide.c
wchar_t *wide_from_text(const char *text);
const char *wide_to_text(const wchar_t *wide);

// command.c
typedef struct {
    const char *program;
    const char *line;
} Command;

// 0, or a libuv error code. A bare name is looked up on PATH, and never in the current folder.
int command_make(Strings argv, Command *command);
bool command_has_program_extension(const char *path);

// console.c
// Does nothing to a stream that goes to a file or a pipe.
void console_divert(void);
// Waits until all has been shown, and puts the real streams back, as a child must inherit them.
void console_restore(void);
bool console_is_behind(int file);

// capture.c
// It must not move while it is open.
typedef struct {
    HANDLE reader; // NULL when inherited or finished
    OVERLAPPED reading;
    char block[16384];
    Launch launch;
    Child *child;
    int stream; // FILE_STDOUT or FILE_STDERR
} Capture;

// Returns the end for the child, or NULL when the stream is to be inherited.
HANDLE capture_open(Capture *capture, const Launch *launch, Child *child, int stream);
// Takes one block. Call it when `reading.hEvent` is set.
void capture_read(Capture *capture);
// Takes what is in the pipe now, and closes it. A server may hold the other end open for good.
void capture_finish(Capture *capture);

// process_tree.c
// Takes a process that has not run yet, and returns the job that will list its tree.
HANDLE tree_create(HANDLE process);

typedef struct {
    uint64_t private_bytes; // committed now
    uint64_t highest_bytes; // the most that any one living member has had
} TreeMemory;

TreeMemory tree_memory(HANDLE job);
void tree_pause(HANDLE job, bool paused);
void tree_kill(HANDLE job); // returns once they have ended

// When os_watchdog_start started this process, does the watchdog's work and never returns.
void watchdog_run_if_asked(Strings arguments);
// Dismisses the watchdog that os_watchdog_start started, if any.
void watchdog_dismiss(void);
