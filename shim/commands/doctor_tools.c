// Checks the toolkit and its host compiler.
#include "commands/doctor.h"
#include "facts/cmake_tree.h"

static const char *toolkit_text(const Toolkit *toolkit) {
    return text_format("CUDA %s at %s (%s)", version_text(toolkit->version), toolkit->nvcc,
                       toolkit->found_by);
}

static void check_chosen(DoctorReport *report, const Toolkit *chosen) {
    if (!chosen->version.major) {
        doctor_fault(report, "toolkit",
                     text_format("%s (%s) does not answer --version as nvcc does", chosen->nvcc,
                                 chosen->found_by),
                     "reinstall that toolkit, or set NVCC_SHIM_NVCC to another");
        return;
    }
    doctor_ok(report, "toolkit", text_format("using %s", toolkit_text(chosen)));
    const CMakeTree *tree = chosen->tree;
    if (tree && versions_differ(tree->version, chosen->version))
        doctor_warn(report, "toolkit",
                    text_format("the build tree %s was configured with CUDA %s", tree->folder,
                                version_text(tree->version)),
                    "choose that toolkit again, or configure afresh with `cmake --fresh`");
}

void check_toolkits(DoctorReport *report, const Toolkit *chosen, Toolkits all) {
    if (chosen)
        check_chosen(report, chosen);
    VEC_EACH (other, &all)
        if (!chosen || !text_equal(other->root, chosen->root))
            doctor_ok(report, "toolkit", text_format("found %s", toolkit_text(other)));
}

#define X64_PROMPT "build from the \"x64 Native Tools Command Prompt\", or run vcvars64.bat first"

static void check_missing_host(DoctorReport *report, const HostFacts *facts) {
    if (facts->ccbin)
        doctor_fault(report, "host", text_format("there is no compiler at %s", facts->ccbin),
                     "correct -ccbin or NVCC_CCBIN");
    else if (facts->platform == PLATFORM_WINDOWS)
        doctor_fault(report, "host", "cl.exe is not on PATH", X64_PROMPT);
    else
        doctor_fault(report, "host", "gcc is not on PATH",
                     "install g++, or name a compiler with -ccbin");
}

static void check_host_version(DoctorReport *report, const HostFacts *facts) {
    const Host *host = &facts->host;
    const char *compiler = text_format("%s %s at %s", host_kind_title(host->kind),
                                       version_text(host->version), host->path);
    const char *range = host_limits_text(facts->limits, host->kind);
    if (!range) {
        doctor_warn(report, "host", text_format("%s; the toolkit's limits are unknown", compiler),
                    "check that the toolkit has its headers: include/crt/host_config.h sets them");
        return;
    }
    const char *limit =
        text_format("CUDA %u.%u takes %s", facts->cuda.major, facts->cuda.minor, range);
    HostFit fit = host_limits_judge(facts->limits, host->kind, host->version);
    if (fit == HOST_FITS) {
        doctor_ok(report, "host", text_format("%s; %s", compiler, limit));
        return;
    }
    const char *text =
        text_format("%s is too %s: %s", compiler, fit == HOST_TOO_NEW ? "new" : "old", limit);
    const char *remedy = text_format(
        "%s, or use %s toolkit",
        host->kind == HOST_MSVC
            ? "choose a toolset in that range with `vcvars64.bat -vcvars_ver=14.NN` (for 19.NN)"
            : "name one in that range with -ccbin (in CMake, CMAKE_CUDA_HOST_COMPILER)",
        fit == HOST_TOO_NEW ? "a newer" : "an older");
    (facts->allows_unsupported ? doctor_warn : doctor_fault)(report, "host", text, remedy);
}

void check_host(DoctorReport *report, const HostFacts *facts) {
    const Host *host = &facts->host;
    if (!host->path)
        check_missing_host(report, facts);
    else if (host->kind == HOST_UNKNOWN)
        doctor_warn(report, "host",
                    text_format("%s does not answer as gcc, clang or MSVC does", host->path),
                    "check that it compiles C++; gcc needs the g++ package for that");
    else
        check_host_version(report, facts);

    // The plain "Developer Command Prompt" is the x86 one, and nothing in nvcc's failure says so.
    bool is_x86 = text_equal(host->target, "x86") ||
                  (!facts->ccbin && !host->target && text_equal(facts->prompt_target, "x86"));
    if (facts->platform == PLATFORM_WINDOWS && is_x86)
        doctor_fault(report, "host",
                     "this is the x86 developer prompt: its cl.exe builds 32-bit code, and "
                     "cudafe++ then dies with status 0xC0000005",
                     X64_PROMPT);
}
