#include <sys/stat.h>
#include <unistd.h>

#include "os/env.h"
#include "os/path.h"
#include "settings/parts.h"
#include "support/sandbox.h"

TestSuite(settings, .init = sandbox_enter, .fini = sandbox_leave);

static Settings loaded(SettingsUse use) {
    Settings settings;
    const char *error = settings_load(use, &settings);
    cr_assert_null(error, "%s", error);
    return settings;
}

static const char *load_error(void) {
    Settings settings;
    const char *error = settings_load(FOR_BUILD, &settings);
    cr_assert_not_null(error);
    return error;
}

static Settings from_text(const char *text) {
    Settings settings = {0};
    const char *error = layer_add_text(&settings, text, strlen(text), "/p/x.ini");
    cr_assert_null(error, "%s", error);
    return settings;
}

static const char *text_error(const char *text) {
    Settings settings = {0};
    const char *error = layer_add_text(&settings, text, strlen(text), "x.ini");
    cr_assert_not_null(error, "accepted: %s", text);
    return error;
}

static const char *here(const char *name) {
    return path_join(env_working_folder(), name);
}

Test(settings, every_key_has_a_default) {
    env_set("NVCC_SHIM_STATE_DIR", NULL);
    Settings settings = loaded(FOR_BUILD);
    Strings names = key_names();
    VEC_EACH (name, &names)
        cr_assert_str_eq(settings_entry(&settings, *name)->origin, "default");
    cr_assert(!settings.nvcc && !settings.launcher && !settings.arch && !settings.log);
    cr_assert(!settings.memory.bytes && !settings.memory.percent && !settings.jobs);
    cr_assert(settings.smoke == SMOKE_WARN && settings.stub_mode == STUB_AUTO);
    cr_assert_eq(settings.switches.count + settings.files.count, 0);
    cr_assert_str_eq(settings.state_dir, here("home/.cache"));
    cr_assert_str_eq(settings.ledger_dir, "/tmp");
}

Test(settings, no_home_is_no_error) {
    env_set("NVCC_SHIM_STATE_DIR", NULL);
    env_set("HOME", NULL);
    cr_assert_null(loaded(FOR_BUILD).state_dir);
    env_set("NVCC_SHIM_LOG", "~/log");
    assert_contains(load_error(), "no home folder");
}

Test(settings, each_layer_beats_the_one_before) {
    write_file("home/.config/nvcc-shim/config.ini", "[shim]\njobs = 1\nmemory = 1G\ndisable = a\n");
    cr_assert_eq(loaded(FOR_BUILD).jobs, 1);
    write_file("nvcc-shim.ini", "[shim]\njobs = 99\nthreads = keep\n");
    write_file("project/nvcc-shim.ini", "[shim]\njobs = 2\nenable = a\n");
    write_file("project/build/named.ini", "[shim]\njobs = 3\n");
    cr_assert_eq(chdir("project/build"), 0);
    cr_assert_eq(loaded(FOR_BUILD).jobs, 2);
    env_set("NVCC_SHIM_CONFIG", "named.ini");
    cr_assert_eq(loaded(FOR_BUILD).jobs, 3);
    env_set("NVCC_SHIM_JOBS", " 4 ");

    Settings settings = loaded(FOR_BUILD);
    cr_assert_eq(settings.jobs, 4);
    cr_assert_eq(settings.memory.bytes, 1 << 30);
    cr_assert_not(settings.keep_threads, "only the nearest project file counts");
    cr_assert_eq(settings.files.count, 3);
    cr_assert_eq(settings.switches.count, 2);
    cr_assert_str_eq(settings.switches.items[1].key, "enable");
}

Test(settings, all_comes_first_in_the_environment) {
    env_set("NVCC_SHIM_ENABLE", "x");
    env_set("NVCC_SHIM_DISABLE", "all");
    cr_assert_str_eq(loaded(FOR_BUILD).switches.items[1].key, "enable");
    env_set("NVCC_SHIM_ENABLE", "all");
    env_set("NVCC_SHIM_DISABLE", "x");
    cr_assert_str_eq(loaded(FOR_BUILD).switches.items[1].key, "disable");
}

Test(settings, sizes_and_shares) {
    static const struct {
        const char *text;
        uint64_t megabytes;
        uint32_t percent;
    } cases[] = {{"12G", 12288, 0},  {"1500M", 1500, 0}, {"1.5 GiB", 1536, 0}, {"2gb", 2048, 0},
                 {"1T", 1 << 20, 0}, {"4096k", 4, 0},    {"75%", 0, 75},       {"75 %", 0, 75},
                 {"AUTO", 0, 0},     {"\"8G\"", 8192, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        MemorySetting memory = from_text(text_format("[shim]\nmemory=%s", cases[i].text)).memory;
        cr_assert_eq(memory.bytes, cases[i].megabytes << 20, "%s", cases[i].text);
        cr_assert_eq(memory.percent, cases[i].percent, "%s", cases[i].text);
    }
}

Test(settings, wrong_values_name_their_place_and_key) {
    Strings lines = STRINGS("memory = 12", "memory = -1G", "memory = 1,5G", "memory = 1.2.3G",
                            "memory = 0G", "memory = 101%", "memory = 1e3M", "memory = 12GG",
                            "memory = 99999999999999999999999T", "memory = .G", "jobs = 0",
                            "jobs = -1", "jobs = 2.5", "jobs = 18446744073709551617", "threads = 4",
                            "smoke = true", "stub_mode = strong");
    VEC_EACH (line, &lines)
        assert_contains(text_error(text_format("[shim]\n\n%s\n", *line)),
                        text_format("x.ini:3: %s: ", *line));
}

Test(settings, slips_get_the_nearest_name) {
    cr_assert_str_eq(text_error("[shim]\nmemroy = 1G"),
                     "x.ini:2: unknown setting `memroy`; did you mean `memory`?");
    assert_contains(text_error("[shim]\nstub-mode = weak"), "did you mean `stub_mode`?");
    assert_contains(text_error("[shim]\nstub_mode = per_file"), "did you mean `per-file`?");
    assert_contains(text_error("[shim]\ncolour = on"), "the settings are nvcc, launcher");
    assert_contains(text_error("[shm]\njobs = 1"), "[shm]; did you mean [shim]?");
    assert_contains(text_error("[rules x]\nadd = -g"), "did you mean [rule NAME]?");
    assert_contains(text_error("jobs = 1"), "put [shim] above it");

    env_set("NVCC_SHIM_HOME", "/a/script's/own");
    env_set("NVCC_SHIM_BIN", "/another");
    loaded(FOR_BUILD);
    env_set("NVCC_SHIM_MEMROY", "1G");
    cr_assert_str_eq(load_error(),
                     "NVCC_SHIM_MEMROY: unknown setting; did you mean NVCC_SHIM_MEMORY?");
}

Test(settings, a_file_as_users_save_it) {
    Settings settings = from_text("\xEF\xBB\xBF\r\n [ Shim ] \r\n\tJOBS:3 ; three\r\n"
                                  "  Smoke = OFF # quiet\r\narch = 8.0;9.0a+PTX\r\n"
                                  "log = 'my log.json'\r\n[Rule Mine]\r\nadd = -g");
    cr_assert(settings.jobs == 3 && settings.smoke == SMOKE_OFF);
    cr_assert_str_eq(settings.arch, "8.0;9.0a+PTX");
    cr_assert_str_eq(settings.log, "/p/my log.json");
    cr_assert_str_eq(settings.rules.items[0].section, "rule mine");
}

Test(settings, no_break_spaces_part_words_but_stay_in_names) {
    Settings settings = from_text("[shim]\njobs =\u00a02\ndisable = a,\u00a0b\nlog = /x\u00a0y\n");
    cr_assert_eq(settings.jobs, 2);
    cr_assert_str_eq(settings.switches.items[0].value, "a, b");
    cr_assert_str_eq(settings.log, "/x\u00a0y");
}

Test(settings, a_long_line_is_read_whole) {
    const char *path = text_format("/%03000d", 7);
    cr_assert_str_eq(from_text(text_format("[shim]\nlog = %s\n", path)).log, path);
    assert_contains(text_error(text_format("[shim]\nlog = %05000d", 7)), "at most 4000 bytes");
}

Test(settings, paths) {
    Settings settings = from_text("[shim]\nnvcc = cuda\nlauncher = ccache\nstate_dir = ~/s\n");
    cr_assert_str_eq(settings.nvcc, "/p/cuda");
    cr_assert_str_eq(settings.launcher, "ccache");
    cr_assert_str_eq(settings.state_dir, here("home/s"));
    cr_assert_str_eq(settings.ledger_dir, settings.state_dir);
    cr_assert_str_eq(from_text("[shim]\nnvcc = nvcc-12").nvcc, "nvcc-12");
    env_set("NVCC_SHIM_LOG", "log.json");
    cr_assert_str_eq(loaded(FOR_BUILD).log, here("log.json"));
}

Test(settings, a_project_cannot_choose_the_toolkit_unless_the_user_names_its_file) {
    write_file("nvcc-shim.ini", "[shim]\nnvcc = /x\n");
    assert_contains(load_error(), "nvcc-shim.ini:2: nvcc = /x: a project's file cannot choose");
    env_set("NVCC_SHIM_CONFIG", "./nvcc-shim.ini");
    Settings settings = loaded(FOR_BUILD);
    cr_assert_str_eq(settings.nvcc, "/x");
    cr_assert_eq(settings.files.count, 1);
}

Test(settings, an_inspection_withholds_what_leads_outside) {
    env_set("NVCC_SHIM_STATE_DIR", NULL);
    write_file("nvcc-shim.ini", "[shim]\nlauncher = ./run\nstate_dir = planted\nlog = log\n"
                                "jobs = 3\n[rule r]\nadd = -ccbin=./run\n");
    Settings seen = loaded(FOR_INSPECTION);
    cr_assert(!seen.launcher && !seen.log && seen.jobs == 3);
    cr_assert_str_eq(seen.state_dir, here("home/.cache"));
    cr_assert_not(settings_may_run(&seen, &seen.rules.items[0]));

    Settings built = loaded(FOR_BUILD);
    cr_assert_str_eq(built.state_dir, here("planted"));
    cr_assert(built.launcher && built.log && settings_may_run(&built, &built.rules.items[0]));
}

Test(settings, a_file_that_others_can_write_is_passed_over) {
    write_file("nvcc-shim.ini", "[shim]\njobs = 1\n");
    write_file("a/nvcc-shim.ini", "[shim]\njobs = 2\n");
    write_file("a/b/c/unrelated", "");
    cr_assert(chmod("a/nvcc-shim.ini", 0666) == 0 && mkfifo("a/b/nvcc-shim.ini", 0600) == 0);
    cr_assert_eq(chdir("a/b/c"), 0);
    Settings settings = loaded(FOR_BUILD);
    cr_assert_eq(settings.jobs, 1);
    cr_assert_eq(settings.notes.count, 2);
    assert_contains(settings.notes.items[1], "a/nvcc-shim.ini is not used");
}

Test(settings, whoever_can_change_the_sources_may_own_the_file) {
    if (geteuid() != 0)
        cr_skip_test("only root can give a file away");
    // The file is top/nvcc-shim.ini, and the build runs in top/b.
    static const struct {
        const char *setup;
        bool is_used;
    } cases[] = {
        {"chmod -R g+w .", true},
        {"chown -R 1000:1000 .", true},
        {"chown 1000:1000 . nvcc-shim.ini; chmod g+w . nvcc-shim.ini", true},
        {"chown 1000 nvcc-shim.ini", true},
        {"chown -R 1000:50 .; chown 1001 nvcc-shim.ini; chmod -R g+w .", true},
        {"chown -R 1000 .; chmod -R 777 .", true},
        {"chmod 1777 .", true},
        {"chmod 1777 .; chown 1000 nvcc-shim.ini", false},
        {"chmod 777 .; chown 1000 . nvcc-shim.ini", false},
        {"chmod 775 .; chown 1000 nvcc-shim.ini", false},
        {"chmod 1777 .; chmod 666 nvcc-shim.ini", false},
        {"chmod 1777 .; mv nvcc-shim.ini b/a; ln -s b/a nvcc-shim.ini; chown -h 9 *.ini", false},
        {"chmod 1777 .; mv nvcc-shim.ini a; chown 9 a; ln -s a nvcc-shim.ini", false},
    };
    const char *sandbox = env_working_folder();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shell_ok("umask 022; rm -rf top; mkdir -p top/b; cd top; "
                 "printf '[shim]\\njobs = 2' >nvcc-shim.ini; %s",
                 cases[i].setup);
        cr_assert_eq(chdir("top/b"), 0);
        Settings settings = loaded(FOR_BUILD);
        cr_assert_eq(settings.jobs, cases[i].is_used ? 2 : 0, "%s", cases[i].setup);
        cr_assert_eq(settings.notes.count, !cases[i].is_used, "%s", cases[i].setup);
        cr_assert_eq(chdir(sandbox), 0);
    }
}

Test(settings, a_tree_outside_the_sources_finds_their_file) {
    write_file("src/nvcc-shim.ini", "[shim]\njobs = 2\nlauncher = ./run\n");
    write_file("cmake/CMakeCache.txt",
               text_format("#\nCMAKE_HOME_DIRECTORY:INTERNAL=%s\r\n", here("src")));
    write_file("cmake/sub/unrelated", "");
    write_file("meson/meson-info/meson-info.json",
               text_format("{\"directories\": {\"source\": \"%s\"}}", here("src")));
    Strings folders = STRINGS(here("cmake/sub"), here("meson"));
    VEC_EACH (folder, &folders) {
        cr_assert_eq(chdir(*folder), 0);
        cr_assert_eq(loaded(FOR_BUILD).jobs, 2);
        cr_assert_null(loaded(FOR_INSPECTION).launcher);
    }
}

Test(settings, a_variable_that_is_meant_as_a_setting_is_reported) {
    static const char *const cases[][2] = {
        {"MEM", "MEMORY"},
        {"MEMORY_LIMIT", "MEMORY"},
        {"EMORY", "MEMORY"},
        {"MAX_JOBS", "JOBS"},
        {"CUDA_ARCH", "ARCH"},
        {"ARCHITECTURES", "ARCH"},
        {"LOG_FILE", "LOG"},
        {"CONFIG_FILE", "CONFIG"},
        {"DISABLE_RULES", "DISABLE"},
        {"HOME", NULL},
        {"BIN", NULL},
        {"EXECUTABLE", NULL},
        {"VERSION", NULL},
        {"SEARCH", NULL},
        {"INSTALL_DIR", NULL},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Settings settings = {0};
        const char *name = text_format("NVCC_SHIM_%s", cases[i][0]);
        cr_assert_null(layer_add_variable(&settings, name, "1"), "%s", name);
        cr_assert_eq(settings.notes.count, cases[i][1] != NULL, "%s", name);
        if (cases[i][1])
            assert_contains(settings.notes.items[0],
                            text_format("mean NVCC_SHIM_%s?", cases[i][1]));
    }
}

Test(settings, a_named_file_must_be_readable_and_of_a_sane_size) {
    env_set("NVCC_SHIM_CONFIG", "missing.ini");
    assert_contains(load_error(), "NVCC_SHIM_CONFIG: cannot read");
    env_set("NVCC_SHIM_CONFIG", "home");
    assert_contains(load_error(), "cannot read this settings file");
    env_set("NVCC_SHIM_CONFIG", "/dev/zero");
    assert_contains(load_error(), "at most 1 MB");
}

Test(settings, the_fingerprint_follows_only_what_alters_objects) {
    Settings plain = from_text("[shim]\n");
    Settings scheduled = from_text("[shim]\nmemory = 1G\njobs = 2\nthreads = keep\nsmoke = off\n");
    cr_assert_eq(settings_fingerprint(&plain), settings_fingerprint(&scheduled));
    Strings texts = STRINGS("[shim]\narch = 80", "[shim]\nstub_mode = weak", "[shim]\nenable = x",
                            "[rule x]\nadd = -g");
    VEC_EACH (text, &texts) {
        Settings altered = from_text(*text);
        cr_assert_neq(settings_fingerprint(&plain), settings_fingerprint(&altered), "%s", *text);
    }
}
