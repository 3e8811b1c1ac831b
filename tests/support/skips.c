// Criterion passes over a skipped test in silence. This says which were skipped, and why.
// With SHIM_TEST_STRICT set, a skip for any reason but those below fails the run.
#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <stdio.h>

#include "base/text.h"
#include "os/env.h"

static bool is_expected(const char *reason) {
    // A mirror may lack the newest glibc.
    return text_matches_any(reason, STRINGS("slow: *", "glibc-next is missing*"));
}

ReportHook(POST_ALL)(struct criterion_global_stats *run) {
    for (struct criterion_suite_stats *suite = run->suites; suite; suite = suite->next) {
        for (struct criterion_test_stats *test = suite->tests; test; test = test->next) {
            // A test that --filter left out has no message.
            if (test->test_status != CR_STATUS_SKIPPED || !test->message)
                continue;
            bool fails = env_get("SHIM_TEST_STRICT") && !is_expected(test->message);
            fprintf(stderr, "[%s] %s::%s: %s%s\n", fails ? "FAIL" : "SKIP", suite->suite->name,
                    test->test->name, fails ? "an unexpected skip: " : "", test->message);
            run->tests_failed += fails;
        }
    }
}
