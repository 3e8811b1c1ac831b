#include "state/store.h"
#include "os/file.h"
#include "support/sandbox.h"

TestSuite(store, .init = sandbox_enter, .fini = sandbox_leave);

static const char *left_after_sweep(size_t most_files, uint64_t most_bytes) {
    store_sweep_now("s", most_files, most_bytes);
    return text_join(folder_list(state_folder("s")), " ");
}

Test(store, the_sweep_drops_the_entries_used_longest_ago_and_nothing_else) {
    shell_ok("cd %s && mkdir overlay-000000000000000a && echo 12345 | tee history-1 "
             "new-000000000000000b old-000000000000000c read-000000000000000d && "
             "touch -d 2001-01-01 * && touch -d 2003-01-01 new-* && touch -a -d 2002-01-01 read-*",
             state_folder("s"));
    cr_assert_str_eq(
        left_after_sweep(2, 100),
        "history-1 new-000000000000000b overlay-000000000000000a read-000000000000000d");
    cr_assert_str_eq(left_after_sweep(2, 11),
                     "history-1 new-000000000000000b overlay-000000000000000a");
}

Test(store, writing_sweeps_by_itself) {
    const char *old = text_format("%s/old-000000000000000c", state_folder("s"));
    shell_ok("truncate -s 1G %1$s && touch -d 2001-01-01 %1$s", old);
    for (int writes = 0; writes < 20000 && file_is_regular(old); writes++)
        store_write((Store){{"s"}}, (StoreKey){"k", 1, 0}, STRINGS("x"));
    cr_assert_not(file_is_regular(old));
}

Test(store, the_second_root_stands_in_for_the_first) {
    Store store = {{"/dev/null/s", "s"}};
    cr_assert(store_write(store, (StoreKey){"k", 1, 2}, STRINGS("a", "")));
    cr_assert_str_eq(text_join(store_read(store, (StoreKey){"k", 1, 2}), "|"), "a|");
    cr_assert_eq(store_read(store, (StoreKey){"k", 1, 3}).count, 0);
}
