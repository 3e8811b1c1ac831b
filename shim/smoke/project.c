#include "smoke/project.h"

#include <inttypes.h>

#include "base/hash.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "smoke/code.h"
#include "smoke/mentions.h"
#include "smoke/store.h"
#include "state/folder.h"
#include "state/store.h"

// Three fields follow these for each piece of evidence.
enum { FIELD_ROOT, FIELD_SOURCE, FIELD_OUTPUT, FIELD_CODES, FIELD_TOLD, FIXED_FIELDS };

Buffer note_encode(const Note *note) {
    Strings fields = STRINGS(note->root, note->source, note->output, text_join(note->codes, " "),
                             note->told ? "told" : "");
    VEC_EACH (evidence, &note->excuse)
        strings_append(&fields, STRINGS(evidence->path, evidence->stamp, evidence->output));
    return store_encode(0, fields);
}

bool note_decode(const char *bytes, size_t size, Note *note) {
    Strings fields = store_decode(0, bytes, size);
    if (fields.count < FIXED_FIELDS)
        return false;
    const char **field = fields.items;
    *note = (Note){.root = field[FIELD_ROOT],
                   .source = field[FIELD_SOURCE],
                   .output = field[FIELD_OUTPUT],
                   .codes = text_split(field[FIELD_CODES], " "),
                   .told = *field[FIELD_TOLD]};
    for (size_t i = FIXED_FIELDS; i + 2 < fields.count; i += 3)
        VEC_PUSH(&note->excuse, (Evidence){field[i], field[i + 1], field[i + 2]});
    return true;
}

static const char *state_root(const Project *project) {
    return project->recipe->settings->state_dir;
}

static const char *own_name(const Project *project) {
    return store_name(hash_text(project->recipe->key, project->folder), "note");
}

static bool load(const Project *project, const char *name, Note *note) {
    Buffer bytes = {0};
    return state_read(state_root(project), name, &bytes) &&
           note_decode(buffer_text(bytes), bytes.count, note);
}

static bool save(const Project *project) {
    Buffer bytes = note_encode(&project->note);
    return smoke_store_write(state_root(project), own_name(project), bytes.items, bytes.count);
}

static const char *first_path(const char *folder, Strings paths) {
    return paths.count ? path_join(folder, paths.items[0]) : "";
}

Project project_enter(const Plan *plan, const Recipe *recipe) {
    const char *folder = env_working_folder();
    Project project = {.recipe = recipe,
                       .folder = folder,
                       .source = first_path(folder, plan->job.sources),
                       .output = first_path(folder, plan->job.outputs),
                       .is_saved = true};
    if (load(&project, own_name(&project), &project.note))
        return project;
    project.note = (Note){.root = mentions_project_root(folder),
                          .source = project.source,
                          .output = project.output,
                          .codes = recipe->codes};
    project.is_saved = save(&project);
    return project;
}

void project_mark_told(Project *project) {
    project->note.told = true;
    save(project);
}

static const char *stamp_of(const char *path) {
    return text_format("%" PRIx64, file_stamp(path));
}

static bool excuse_still_holds(const Project *project) {
    VEC_EACH (evidence, &project->note.excuse)
        if (text_equal(evidence->output, project->output) ||
            !text_equal(evidence->stamp, stamp_of(evidence->path)))
            return false;
    return project->note.excuse.count;
}

// PTX serves only when it is not the PTX that the driver has just refused.
static bool serves(Strings codes, const Verdict *verdict, const GpuResult *gpu) {
    bool with_ptx = verdict_gpu_cause(verdict, gpu) == CAUSE_NO_CODE;
    return codes_run_on(codes, gpu->architecture, with_ptx);
}

static void add_earlier_compiles(Project *project, const Verdict *verdict, const GpuResult *gpu) {
    const char *folder = state_folder(state_root(project));
    Strings names = store_names(state_root(project), "note");
    VEC_EACH (name, &names) {
        Note other;
        if (!load(project, *name, &other) || !text_equal(other.root, project->note.root) ||
            !serves(other.codes, verdict, gpu))
            continue;
        const char *path = path_join(folder, *name);
        if (text_equal(other.output, project->output) || !file_is_regular(other.source))
            file_remove(path); // the project has changed its targets, or dropped that file
        else
            VEC_PUSH(&project->note.excuse, (Evidence){path, stamp_of(path), other.output});
    }
}

static bool find_evidence(Project *project, const Verdict *verdict, const GpuResult *gpu) {
    Strings own_codes = project->recipe->codes;
    if (!cause_is_targets(verdict_gpu_cause(verdict, gpu)) || serves(own_codes, verdict, gpu))
        return false;
    size_t known = project->note.excuse.count;
    add_earlier_compiles(project, verdict, gpu);
    if (project->note.excuse.count > known)
        return true;
    Mentions mentions =
        mentions_find(project->note.root, project->folder, project->source, own_codes);
    VEC_EACH (mention, &mentions)
        if (serves(mention->codes, verdict, gpu)) {
            VEC_PUSH(&project->note.excuse, (Evidence){mention->path, stamp_of(mention->path), ""});
            return true;
        }
    return false;
}

bool project_excuses(Project *project, const Verdict *verdict) {
    // The arch setting gives every file the same targets.
    if (project->recipe->settings->arch || !cause_is_targets(verdict_cause(verdict)))
        return false;
    if (excuse_still_holds(project))
        return true;
    project->note.excuse.count = 0;
    VEC_EACH (gpu, &verdict->gpus)
        if (cause_grade(verdict_gpu_cause(verdict, gpu)) == GRADE_FAIL &&
            !find_evidence(project, verdict, gpu)) {
            project->note.excuse.count = 0;
            return false;
        }
    save(project);
    return true;
}
