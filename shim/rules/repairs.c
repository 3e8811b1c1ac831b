#include "rules/repairs.h"

#include "rules/repair.h"

#define WORDS(name, apply, summary)                                                                \
    { name, summary, RULE_MENDS_WORDS, apply, NULL }
#define BY_DEFAULT(name, apply, summary)                                                           \
    { name, summary, 0, apply, NULL }
#define OPT_IN(name, apply, summary)                                                               \
    { name, summary, RULE_OPT_IN, apply, NULL }

// First the words are put right, then each flag, then what depends on the whole command.
const Rule repair_rules[] = {
    WORDS("stray-line-ends", trim_line_ends,
          "takes carriage returns and newlines out of arguments"),
    WORDS("response-file", expand_response_files, "reads @FILE as gcc does"),
    WORDS("byte-order-mark", drop_byte_order_marks,
          "skips the mark at the start of an options file"),
    WORDS("joined-flags", split_joined_flags, "splits several flags that came as one argument"),
    WORDS("bare-flags", complete_bare_flags, "reads -O and -Werror with no value as gcc does"),
    WORDS("host-flags", pass_gcc_flags, "passes gcc's flags to the host compiler"),
    WORDS("msvc-flags", pass_msvc_flags, "passes cl's flags to the host compiler"),
    WORDS("empty-arguments", drop_empty_arguments, "drops empty arguments"),
    BY_DEFAULT("linker-flags", pass_linker_flags,
               "passes -Wl, flags to the linker, in their order"),
    BY_DEFAULT("versioned-library", pass_versioned_libraries, "passes libNAME.so.1 to the linker"),
    BY_DEFAULT("host-commas", escape_host_commas, "keeps -Xcompiler from splitting -Wl,a,b"),
    BY_DEFAULT("host-werror", pass_werror_to_host,
               "passes gcc's -Werror=NAME to the host compiler"),
    BY_DEFAULT("host-optimization", pass_optimization_to_host,
               "passes -Os, -Og and -Oz to the host compiler"),
    OPT_IN("host-ofast", pass_ofast_to_host, "passes -Ofast to the host compiler"),
    OPT_IN("literal-macros", protect_macro_values,
           "keeps commas and dollar signs in the value of -D"),
    BY_DEFAULT("newer-flags", drop_newer_flags,
               "drops speed and size options that this toolkit lacks"),
    OPT_IN("pick-host-compiler", pick_host_compiler,
           "replaces a missing or unsupported host compiler"),
    OPT_IN("raise-std", raise_standard, "raises -std to C++17 from CUDA 13"),
    OPT_IN("lower-std", lower_standard, "lowers -std to C++20 where nvcc has nothing newer"),
    BY_DEFAULT("std-spelling", respell_standard, "translates gnu++17, c++1z and their like"),
    BY_DEFAULT("arch-spelling", respell_targets, "turns 86, 8.6 and compute_8.6 into nvcc's names"),
    OPT_IN("exact-arch", narrow_to_exact_target, "makes -arch=sm_90a build that target alone"),
    OPT_IN("rename-arch", rename_targets, "swaps sm_101 and sm_110, which are one chip"),
    OPT_IN("ptx-for-newer-arch", use_ptx_for_newer_targets,
           "builds PTX for a GPU that is newer than the toolkit"),
    OPT_IN("drop-unsupported-arch", drop_unsupported_targets,
           "skips targets that the toolkit lacks, but never the last"),
    BY_DEFAULT("system-include", drop_system_includes,
               "drops -isystem for the C library's own folder"),
    BY_DEFAULT("repeated-includes", drop_repeated_includes,
               "drops repeated -I from a command that is too long"),
    BY_DEFAULT("no-host-lto", turn_off_host_lto, "turns off the host's -flto for CUDA sources"),
    BY_DEFAULT("glibc-math", hide_glibc_math,
               "hides the declarations of glibc 2.41 and later that clash with CUDA's"),
    OPT_IN("allow-missing-return", allow_missing_return,
           "silences the warning for a missing return"),
    BY_DEFAULT("temporary-folder", replace_temporary_folder,
               "uses /tmp when nvcc cannot use TMPDIR"),
    {0},
};
