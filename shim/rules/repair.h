// Inside repairs/: the rules that repairs.c puts in order, and what they share.
#pragma once

#include "rules/rule.h"

// words.c
void trim_line_ends(Call *call);
void drop_byte_order_marks(Call *call);
void split_joined_flags(Call *call);
void drop_empty_arguments(Call *call);
void protect_macro_values(Call *call);
// response_file.c
void expand_response_files(Call *call);
Strings response_file_words(const char *text);
// lookalikes.c
void complete_bare_flags(Call *call);
void pass_werror_to_host(Call *call);
void pass_optimization_to_host(Call *call);
void pass_ofast_to_host(Call *call);
// standard.c
void respell_standard(Call *call);
void raise_standard(Call *call);
void lower_standard(Call *call);
// gcc_flags.c
void pass_gcc_flags(Call *call);
void escape_host_commas(Call *call);
// msvc_flags.c
void pass_msvc_flags(Call *call);
// linking.c
void pass_linker_flags(Call *call);
void pass_versioned_libraries(Call *call);
void turn_off_host_lto(Call *call);
// targets.c
void respell_targets(Call *call);
void rename_targets(Call *call);
void use_ptx_for_newer_targets(Call *call);
void drop_unsupported_targets(Call *call);
void narrow_to_exact_target(Call *call);
// includes.c
void drop_system_includes(Call *call);
void drop_repeated_includes(Call *call);
// glibc.c
void hide_glibc_math(Call *call);
// toolkit_age.c
void drop_newer_flags(Call *call);
// surroundings.c
void replace_temporary_folder(Call *call);
void pick_host_compiler(Call *call);
void allow_missing_return(Call *call);

// Edits an argument, and reports "OLD became NEW, because WHY" or "removed OLD, because WHY".
void repair_replace(Call *call, Argument *argument, Strings words, const char *why);
// For an edit after which the following words read differently. `step` returns true when it has
// made one, and is then called again on the reparsed command.
void repair_repeat(Call *call, bool (*step)(Call *call));
// The -Xcompiler option through which the host compiler gets exactly these words.
const char *repair_for_host(const Call *call, Strings words);
// nvcc puts forwarded words after -Xcompiler's, where they would undo a later warning flag that a
// repair has made one of those. This makes the forwarded -W flags before `end` the same, in place.
void repair_keep_warning_order(Call *call, const Argument *end);
// Holds glibc-math's header. A changed text needs a new name, since shims of two versions may run
// side by side.
#define GLIBC_MATH_FOLDER "glibc-math-1"

// Asks the run for a file in the state folder that holds this text. Returns its path, or NULL.
const char *repair_provide_file(Call *call, const char *name, const char *text);
// Whether a build system is asking if some flag or code works, so that no flag may be dropped.
bool repair_is_feature_check(const Call *call);
// Whether nvcc itself passes on the options that it does not know.
bool repair_forwards_unknown(const Command *command);
// Whether a toolkit that is newer than the table of options lists this option or value in its help.
bool repair_is_new_to_nvcc(const Call *call, const char *name);

// Whether one of the globs, which spaces part, matches the text.
bool repair_matches(const char *text, const char *globs);
