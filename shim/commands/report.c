// --report: the last build's slowest and hungriest files, and its timeline.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "commands/commands.h"
#include "os/file.h"
#include "os/message.h"
#include "schedule/diary.h"
#include "schedule/schedule.h"

enum { ROWS = 10 };

typedef struct {
    double ran;
    double waited;
    const DiaryEntry *hungriest;
} Compile;

typedef VEC(Compile) Compiles;

static double start_of(const DiaryEntry *entry) {
    return entry->ended - entry->ran;
}

static int order(double a, double b) {
    return (a > b) - (a < b);
}

static int by_call(const void *left, const void *right) {
    const DiaryEntry *a = left;
    const DiaryEntry *b = right;
    return a->call != b->call ? (a->call < b->call ? -1 : 1) : strcmp(a->source, b->source);
}

static int by_start(const void *a, const void *b) {
    return order(start_of(a), start_of(b));
}

static int slowest_first(const void *a, const void *b) {
    return order(((const Compile *)b)->ran, ((const Compile *)a)->ran);
}

static int hungriest_first(const void *a, const void *b) {
    return order(((const Compile *)b)->hungriest->peak, ((const Compile *)a)->hungriest->peak);
}

static Compiles compiles_of(DiaryEntries build) {
    VEC_SORT(&build, by_call);
    Compiles compiles = {0};
    VEC_EACH (entry, &build) {
        if (!compiles.count || by_call(entry, entry - 1))
            VEC_PUSH(&compiles, (Compile){.hungriest = entry});
        Compile *compile = &compiles.items[compiles.count - 1];
        compile->ran += entry->ran;
        compile->waited += entry->waited;
        if (entry->peak > compile->hungriest->peak)
            compile->hungriest = entry;
    }
    return compiles;
}

static void print_table(const char *title, Compiles compiles,
                        int (*compare)(const void *, const void *)) {
    if (!compiles.count)
        return;
    VEC_SORT(&compiles, compare);
    printf("\n%s\n%9s %9s %8s  %-20s %s\n", title, "ran", "waited", "peak", "at step", "file");
    for (size_t i = 0; i < compiles.count && i < ROWS; i++) {
        const Compile *compile = &compiles.items[i];
        printf("%7.1f s %7.1f s %8s  %-20s %s\n", compile->ran, compile->waited,
               text_megabytes(compile->hungriest->peak), compile->hungriest->step,
               compile->hungriest->source);
    }
}

static void print_report(DiaryEntries build) {
    double began = INFINITY;
    double ended = -INFINITY;
    double work = 0;
    unsigned restarts = 0;
    VEC_EACH (entry, &build) {
        began = fmin(began, start_of(entry) - entry->waited);
        ended = fmax(ended, entry->ended);
        work += entry->ran;
        restarts += entry->restarts;
    }
    Compiles compiles = compiles_of(build);
    printf("The last build took %.1f s. Compiles: %zu. Steps: %zu, %.1f at once on average, "
           "%u restarted for memory.\n",
           ended - began, compiles.count, build.count, work / fmax(ended - began, 0.001), restarts);
    print_table("Slowest", compiles, slowest_first);
    print_table("Hungriest", compiles, hungriest_first);
}

// Chrome's trace event format. Each step takes the first row that is free.
static const char *trace_of(DiaryEntries build) {
    VEC_SORT(&build, by_start);
    VEC(double) busy_until = {0};
    json_t *events = json_array();
    VEC_EACH (entry, &build) {
        size_t row = 0;
        while (row < busy_until.count && busy_until.items[row] > start_of(entry))
            row++;
        if (row == busy_until.count)
            VEC_PUSH(&busy_until, 0);
        busy_until.items[row] = entry->ended;
        json_t *details = json_pack("{s:f, s:f, s:i, s:b}", "peak_mb", round(entry->peak),
                                    "waited_s", entry->waited, "restarts", (int)entry->restarts,
                                    "failed", (int)entry->failed);
        json_array_append_new(
            events, json_pack("{s:o, s:o, s:s, s:I, s:I, s:i, s:I, s:o}", "name",
                              json_text(text_format("%s: %s", entry->source, entry->step)), "cat",
                              json_text(entry->step), "ph", "X", "ts",
                              (json_int_t)llround((start_of(entry) - start_of(build.items)) * 1e6),
                              "dur", (json_int_t)llround(entry->ran * 1e6), "pid", 1, "tid",
                              (json_int_t)row + 1, "args", details));
    }
    json_t *trace = json_pack("{s:o}", "traceEvents", events);
    return text_format("%s\n", json_dumps(trace, JSON_COMPACT | JSON_REAL_PRECISION(6)));
}

static void write_trace(const char *path, const char *trace) {
    int file = file_open(path, OPEN_WRITE | OPEN_CREATE | OPEN_TRUNCATE, 0666);
    if (file < 0 || !file_write_at(file, trace, strlen(trace), -1))
        message_fatal("cannot write %s: %s", path, error_text(file < 0 ? file : OS_EIO));
    file_close(file);
}

int report_command(Strings arguments) {
    const char *trace = NULL;
    if (arguments.count == 2 && text_equal(arguments.items[0], "--trace"))
        trace = arguments.items[1];
    else if (arguments.count == 1)
        trace = text_after(arguments.items[0], "--trace=");
    if (arguments.count && !trace)
        message_fatal("--report takes only `--trace FILE`, but got '%s'",
                      text_join(arguments, " "));
    Settings settings;
    message_fatal_if(settings_load(FOR_INSPECTION, &settings));

    DiaryEntries build = diary_last_build(settings.state_dir);
    if (!build.count) {
        puts("No build has been recorded yet.");
        if (trace)
            write_trace(trace, "{\"traceEvents\":[]}\n");
        return 0;
    }
    print_report(build);
    if (trace) {
        write_trace(trace, trace_of(build));
        printf("\nOpen %s in Perfetto to see the timeline.\n", trace);
    }
    return 0;
}
