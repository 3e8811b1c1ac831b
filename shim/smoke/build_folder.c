#include "smoke/build_folder.h"

#include "facts/cmake_tree.h"

#define RECORD_KIND "smoke-folder"

// Three fields follow these for each piece of evidence.
enum { FIELD_ROOT, FIELD_SOURCE, FIELD_OUTPUT, FIELD_TARGETS, FIELD_WARNED, FIXED_FIELDS };

Strings folder_record_fields(const FolderRecord *record) {
    Strings fields = STRINGS(record->root, record->source, record->output, record->target_names,
                             record->was_warned ? "warned" : "");
    VEC_EACH (evidence, &record->evidence)
        strings_append(&fields, STRINGS(evidence->path, evidence->stamp, evidence->output));
    return fields;
}

bool folder_record_read(Strings fields, FolderRecord *record) {
    if (fields.count < FIXED_FIELDS)
        return false;
    const char **field = fields.items;
    *record = (FolderRecord){.root = field[FIELD_ROOT],
                             .source = field[FIELD_SOURCE],
                             .output = field[FIELD_OUTPUT],
                             .target_names = field[FIELD_TARGETS],
                             .was_warned = *field[FIELD_WARNED]};
    for (size_t i = FIXED_FIELDS; i + 2 < fields.count; i += 3)
        VEC_PUSH(&record->evidence, (Evidence){field[i], field[i + 1], field[i + 2]});
    return true;
}

static Store store_of(const BuildFolder *build) {
    return (Store){{build->config->settings->state_dir}};
}

static StoreKey key_of(const BuildFolder *build) {
    return (StoreKey){RECORD_KIND, hash_text(build->config->key, build->path), 0};
}

bool build_folder_save(const BuildFolder *build) {
    return store_write(store_of(build), key_of(build), folder_record_fields(&build->record));
}

const char *build_root(const CMakeTree *tree, const char *folder) {
    if (tree)
        return tree->folder;
    // Under recursive make, it is the highest folder in an unbroken line of Makefiles.
    while (!text_equal(path_parent(folder), folder) &&
           file_is_regular(path_join(folder, "Makefile")) &&
           file_is_regular(path_join(path_parent(folder), "Makefile")))
        folder = path_parent(folder);
    return folder;
}

static const char *first_path(const char *folder, Strings paths) {
    return paths.count ? path_join(folder, paths.items[0]) : "";
}

bool build_folder_open(const Plan *plan, const SmokeConfig *config, BuildFolder *build) {
    const char *folder = env_working_folder();
    *build = (BuildFolder){.config = config,
                           .path = folder,
                           .source = first_path(folder, plan->job.sources),
                           .output = first_path(folder, plan->job.outputs)};
    if (folder_record_read(store_read(store_of(build), key_of(build)), &build->record))
        return true;
    build->record = (FolderRecord){.root = build_root(plan->toolkit.tree, folder),
                                   .source = build->source,
                                   .output = build->output,
                                   .target_names = config->target_names};
    return build_folder_save(build);
}

static const char *stamp_of(const char *path) {
    return text_format("%" PRIx64, file_stamp(path));
}

static bool evidence_still_holds(const BuildFolder *build) {
    VEC_EACH (evidence, &build->record.evidence)
        if (text_equal(evidence->output, build->output) ||
            !text_equal(evidence->stamp, stamp_of(evidence->path)))
            return false;
    return build->record.evidence.count;
}

static bool add_earlier_compiles(BuildFolder *build, WantedGpu gpu) {
    size_t known = build->record.evidence.count;
    StoreEntries entries = store_list(store_of(build), RECORD_KIND);
    VEC_EACH (entry, &entries) {
        FolderRecord other;
        if (!folder_record_read(entry->fields, &other) ||
            !text_equal(other.root, build->record.root) ||
            !target_names_run_on(other.target_names, gpu))
            continue;
        if (text_equal(other.output, build->output) || !file_is_regular(other.source))
            file_remove(entry->path); // The project has changed its targets, or dropped that file.
        else
            VEC_PUSH(&build->record.evidence,
                     (Evidence){entry->path, stamp_of(entry->path), other.output});
    }
    return build->record.evidence.count > known;
}

static bool add_evidence(BuildFolder *build, unsigned architecture, Cause cause) {
    // Another file's PTX is of no use when the driver has just refused this one's.
    WantedGpu gpu = {architecture, .takes_ptx = cause == CAUSE_NO_CODE};
    if (!cause_is_targets(cause) || target_names_run_on(build->config->target_names, gpu))
        return false;
    if (add_earlier_compiles(build, gpu))
        return true;
    const char *path = build_files_search(build, gpu);
    if (path)
        VEC_PUSH(&build->record.evidence, (Evidence){path, stamp_of(path), ""});
    return path;
}

bool build_folder_covers_failure(BuildFolder *build, const SmokeResult *result) {
    // The arch setting gives every file the same targets.
    if (build->config->settings->arch || !cause_is_targets(result_cause(result)))
        return false;
    if (evidence_still_holds(build))
        return true;
    build->record.evidence.count = 0;
    VEC_EACH (gpu, &result->gpus) {
        Cause cause = result_gpu_cause(result, gpu);
        if (cause_grade(cause) == GRADE_FAIL && !add_evidence(build, gpu->architecture, cause)) {
            build->record.evidence.count = 0;
            return false;
        }
    }
    build_folder_save(build);
    return true;
}
