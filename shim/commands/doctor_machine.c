// Checks the settings, the memory, the compiler caches and the folders that the shim writes in.
#include "commands/doctor.h"
#include "facts/programs.h"
#include "os/process.h"
#include "settings/parts.h"
#include "state/folder.h"

// A file that sorts with Thrust peaks at about 730 MB in one step.
enum { MODEST_MEMORY = 1 << 30 };

static Strings changed_settings(const Settings *settings) {
    Strings changed = {0};
    Strings keys = key_names();
    VEC_EACH (key, &keys) {
        const IniEntry *entry = settings_entry(settings, *key);
        if (entry && !text_equal(entry->origin, DEFAULT_ORIGIN))
            strings_push(&changed,
                         text_format("%s = %s (%s)", *key, entry->value, ini_place(entry)));
    }
    return changed;
}

void check_settings(DoctorReport *report, const Settings *settings, const char *error) {
    Strings changed = changed_settings(settings);
    if (error)
        doctor_fault(report, "settings", error,
                     "correct it or remove it: nothing compiles until then");
    else
        doctor_ok(report, "settings", changed.count ? text_join(changed, "\n") : "the defaults");
    VEC_EACH (note, &settings->notes)
        doctor_warn(report, "settings", *note, "do as it says, or remove it");
}

void check_memory(DoctorReport *report, const Budget *budget, uint64_t available) {
    const char *text = text_format("the budget is %s; %s of %s is available; %u step%s at once",
                                   budget_describe(budget), text_size(available),
                                   text_size(budget->machine.total_bytes), budget->jobs,
                                   budget->jobs == 1 ? "" : "s");
    if (budget->is_set && budget->memory < MODEST_MEMORY)
        doctor_warn(report, "memory", text,
                    "raise the memory setting: under 1 GB, most steps have to run alone");
    else if (available < MODEST_MEMORY)
        doctor_warn(report, "memory", text,
                    "close other programs or raise the container's limit: one step of a file "
                    "that uses Thrust or CUTLASS can need 1 GB");
    else
        doctor_ok(report, "memory", text);
}

void check_caches(DoctorReport *report, const Settings *settings) {
    if (settings->launcher) {
        const char *path = program_find(settings->launcher);
        if (path)
            doctor_ok(report, "cache", text_format("%s runs between the shim and nvcc", path));
        else
            doctor_fault(report, "cache",
                         text_format("the launcher %s cannot be found", settings->launcher),
                         "install it, or set NVCC_SHIM_LAUNCHER=none");
        return;
    }
    Strings found = {0};
    Strings names = STRINGS("ccache", "sccache");
    VEC_EACH (name, &names)
        if (program_find(*name))
            strings_push(&found, *name);
    doctor_ok(report, "cache",
              found.count ? text_format("none in use; %s could be, with NVCC_SHIM_LAUNCHER=%s",
                                        text_join(found, " or "), found.items[0])
                          : "none in use, and neither ccache nor sccache is on PATH");
}

static int try_writing(const char *folder) {
    const char *path = path_join(folder, text_format("nvcc-shim-doctor-%d", os_own_process()));
    int error = file_replace(path, "\n", 1, 0600);
    file_remove(path);
    return error;
}

// Returns the folder, or NULL after a finding.
static const char *check_state(DoctorReport *report, const char *root, const char *loss) {
    const char *folder = state_folder(root);
    int error = folder ? try_writing(folder) : 0;
    if (folder && !error)
        return folder;
    const char *problem = "there is no home folder";
    if (root)
        problem = text_format("%s %s", path_join(root, os_user_folder_name()),
                              error ? text_format("cannot be written (%s)", error_text(error))
                                    : "cannot be made, or is not yours alone");
    doctor_warn(report, "state", text_format("%s, so %s", problem, loss),
                "set NVCC_SHIM_STATE_DIR to a folder of your own on a local disk");
    return NULL;
}

static void check_temporary_folder(DoctorReport *report, const char *folder) {
    const char *variable = os_conventions.temporary_variable;
    const char *unfit = os_conventions.unfit_for_temporary;
    const char *remedy = text_format("set %s to a folder that you can write%s", variable,
                                     *unfit ? ", with a plain name" : "");
    int error = try_writing(folder);
    if (error)
        doctor_fault(report, "state",
                     text_format("nvcc cannot write its temporary files in %s: %s", folder,
                                 error_text(error)),
                     remedy);
    else if (strpbrk(folder, unfit))
        doctor_fault(
            report, "state",
            text_format("nvcc fails with any of , $ \" ` in its temporary folder, %s", folder),
            remedy);
}

void check_folders(DoctorReport *report, const Settings *settings, Variables environment) {
    const char *state =
        check_state(report, settings->state_dir,
                    "nothing is learned, and no smoke kernel runs beside a compile");
    const char *ledger = schedule_ledger_folder(settings);
    if (!ledger)
        doctor_warn(report, "state",
                    "no private folder has room and file locks, so parallel compiles cannot "
                    "share out memory",
                    "set NVCC_SHIM_STATE_DIR to a folder of your own on a local disk");
    if (state && ledger)
        doctor_ok(report, "state",
                  text_equal(state, ledger)
                      ? state
                      : text_format("%s, with the ledger in %s", state, ledger));
    check_temporary_folder(report, os_temporary_folder_in(environment));
}
