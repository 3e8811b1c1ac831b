// stopwatch ROUNDS COMMAND... [:: COMMAND...]...
//
// Runs the commands in turn, ROUNDS times, and prints each one's median time in milliseconds.
// Started under any other name, it is a program to compare them with: `nvcc` does nothing, and
// `wrapper` only execs its arguments.
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include "base/arena.h"
#include "base/vec.h"
#include "os/clock.h"

static double milliseconds_of(char **command) {
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    uint64_t began = clock_nanoseconds();
    pid_t pid;
    int status = 1;
    if (posix_spawnp(&pid, command[0], &quiet, NULL, command, environ) == 0)
        waitpid(pid, &status, 0);
    double elapsed = (double)(clock_nanoseconds() - began) / 1e6;
    posix_spawn_file_actions_destroy(&quiet);
    if (status != 0) {
        fprintf(stderr, "stopwatch: %s failed\n", command[0]);
        exit(1);
    }
    return elapsed;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    if (strcmp(basename(argv[0]), "nvcc") == 0)
        return 0;
    if (strcmp(basename(argv[0]), "wrapper") == 0)
        return execv(argv[1], argv + 1);
    if (argc < 3)
        return 2;
    VEC(char **) commands = {0};
    VEC_PUSH(&commands, argv + 2);
    for (int i = 2; i < argc; i++) {
        if (strcmp(argv[i], "::") == 0) {
            argv[i] = NULL;
            VEC_PUSH(&commands, argv + i + 1);
        }
    }
    size_t rounds = strtoul(argv[1], NULL, 10);
    double *times = arena_alloc(commands.count * rounds * sizeof *times);
    for (size_t round = 0; round < rounds; round++) {
        for (size_t turn = 0; turn < commands.count; turn++) {
            size_t i = round % 2 ? turn : commands.count - 1 - turn;
            times[i * rounds + round] = milliseconds_of(commands.items[i]);
        }
    }
    for (size_t i = 0; i < commands.count; i++) {
        qsort(times + i * rounds, rounds, sizeof *times, ascending);
        printf("%f\n", times[i * rounds + rounds / 2]);
    }
    return 0;
}
