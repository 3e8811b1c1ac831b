// Criterion passes over a skipped test in silence. This says which were skipped, and why.
#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <stdio.h>

ReportHook(POST_ALL)(struct criterion_global_stats *run) {
    for (struct criterion_suite_stats *suite = run->suites; suite; suite = suite->next)
        for (struct criterion_test_stats *test = suite->tests; test; test = test->next)
            // A test that --filter left out has no message.
            if (test->test_status == CR_STATUS_SKIPPED && test->message)
                fprintf(stderr, "[SKIP] %s::%s: %s\n", suite->suite->name, test->test->name,
                        test->message);
}
