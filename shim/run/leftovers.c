#include "run/leftovers.h"

#include "base/arena.h"
#include "os/file.h"
#include "os/path.h"
#include "os/system.h"

static const char *temporary_folder;

Leftovers leftovers_watch(const Plan *plan, const Child *nvcc) {
    temporary_folder = os_temporary_folder_in(plan->environment);
    // Under --run it is the finished program that is interrupted, as a rule.
    Strings outputs = plan->job.runs_program ? (Strings){0} : plan->job.outputs;
    Leftovers leftovers = {outputs, arena_alloc(outputs.count * sizeof(uint64_t)), nvcc};
    for (size_t i = 0; i < outputs.count; i++)
        leftovers.stamps[i] = file_stamp(outputs.items[i]);
    return leftovers;
}

void leftovers_remove(const void *context) {
    const Leftovers *leftovers = context;
    for (size_t i = 0; i < leftovers->outputs.count; i++) {
        const char *output = leftovers->outputs.items[i];
        if (!path_is_stream(output) && file_is_regular(output) &&
            file_stamp(output) != leftovers->stamps[i])
            file_remove(output);
    }
    if (leftovers->nvcc->pid > 0)
        leftovers_remove_temporary(leftovers->nvcc->pid);
}

void leftovers_remove_temporary(int nvcc_pid) {
    const char *folder = temporary_folder;
    const char *prefix = text_format("tmpxft_%08x_", (unsigned)nvcc_pid);
    Strings names = folder_list(folder);
    VEC_EACH (name, &names)
        if (text_starts_with(*name, prefix))
            file_remove(path_join(folder, *name));
}
