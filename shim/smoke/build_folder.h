// A file that is built only for other GPUs is no fault when its project has other files for this
// one. build_folder.c looks for those in earlier compiles, and build_files.c in compiles to come.
#pragma once

#include "smoke/run.h"

// A file that shows the project to have code for this machine's GPUs.
typedef struct {
    const char *path;
    const char *stamp;  // The evidence ends when the file changes,
    const char *output; // or when this object, unless it is "", is rebuilt for other targets.
} Evidence;

// What the store keeps for each configuration that is built in a folder.
typedef struct {
    const char *root;   // see build_root
    const char *source; // of the first compile
    const char *output;
    const char *target_names;
    bool was_warned;
    VEC(Evidence) evidence;
} FolderRecord;

Strings folder_record_fields(const FolderRecord *record);
bool folder_record_read(Strings fields, FolderRecord *record);

// The working folder of this compile.
typedef struct {
    const SmokeConfig *config;
    const char *path;
    const char *source; // of this compile
    const char *output;
    FolderRecord record;
} BuildFolder;

// Reads this folder's record, or saves a new one. False when the state folder cannot be written.
bool build_folder_open(const Plan *plan, const SmokeConfig *config, BuildFolder *build);
bool build_folder_save(const BuildFolder *build);
// Whether the result fails only on GPUs that other files of the project are built for.
bool build_folder_covers_failure(BuildFolder *build, const SmokeResult *result);

// The top of the build that a compile in this folder is part of. `tree` may be NULL.
const char *build_root(const struct CMakeTree *tree, const char *folder);

// A GPU to find code for. PTX counts only where the driver may be able to compile it.
typedef struct {
    unsigned architecture;
    bool takes_ptx;
} WantedGpu;

// Whether any of the targets, such as "sm_80 compute_80" or "native", runs on the GPU.
bool target_names_run_on(const char *names, WantedGpu gpu);
// Adds the targets that a command line, a build file or a file's name speaks of.
void targets_find_in(const char *text, Targets *targets);
// A build file, or a source such as gemm_sm90.cu beside gemm_sm80.cu, that names a target for the
// GPU. NULL when there is none.
const char *build_files_search(const BuildFolder *build, WantedGpu gpu);
