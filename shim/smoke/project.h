// What is known of the project around a compile. Files for other GPUs are no fault in a project
// that also has files for this one, so each folder leaves a note of each configuration it builds.
#pragma once

#include "smoke/recipe.h"
#include "smoke/verdict.h"

// A file that shows the project to have code for this machine's GPUs.
typedef struct {
    const char *path;
    const char *stamp;  // it shows nothing once it changes,
    const char *output; // or once this object, unless "", is rebuilt for other targets
} Evidence;

typedef struct {
    const char *root;
    const char *source; // of the first compile
    const char *output;
    Strings codes;
    bool told; // this folder's build has been given the verdict
    VEC(Evidence) excuse;
} Note;

typedef struct {
    const Recipe *recipe;
    const char *folder;
    const char *source; // of this compile
    const char *output;
    Note note;
    bool is_saved; // false when the state folder cannot be written
} Project;

Project project_enter(const Plan *plan, const Recipe *recipe);
// Whether the verdict fails only for GPUs that other files of the project are built for.
bool project_excuses(Project *project, const Verdict *verdict);
void project_mark_told(Project *project);

// The note's file. Decoding is false for anything but a whole note.
Buffer note_encode(const Note *note);
bool note_decode(const char *bytes, size_t size, Note *note);
