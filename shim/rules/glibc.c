// glibc declares sinpi and cospi from 2.41, and rsqrt from 2.42, as noexcept. Toolkits from before
// then declare them without it, and no CUDA file compiles. A header that stands in front of glibc's
// gives its declarations other names, so that CUDA's are the only ones, as they were before.
#include "rules/rule.h"

static const char header_name[] = GLIBC_MATH_FOLDER "/bits/mathcalls.h";
static const char header[] = "/* Written by nvcc-shim's rule glibc-math. It has no guard: <math.h> "
                             "reads it for each type. */\n"
                             "#pragma GCC system_header\n"
                             "#ifndef __CUDACC__\n"
                             "#include_next <bits/mathcalls.h>\n"
                             "#else\n"
                             "#define rsqrt(x) __nvcc_shim_unused_rsqrt(x)\n"
                             "#define rsqrtf(x) __nvcc_shim_unused_rsqrtf(x)\n"
                             "#if __CUDACC_VER_MAJOR__ < 13\n"
                             "#define sinpi(x) __nvcc_shim_unused_sinpi(x)\n"
                             "#define sinpif(x) __nvcc_shim_unused_sinpif(x)\n"
                             "#define cospi(x) __nvcc_shim_unused_cospi(x)\n"
                             "#define cospif(x) __nvcc_shim_unused_cospif(x)\n"
                             "#endif\n"
                             "#include_next <bits/mathcalls.h>\n"
                             "#undef rsqrt\n"
                             "#undef rsqrtf\n"
                             "#undef sinpi\n"
                             "#undef sinpif\n"
                             "#undef cospi\n"
                             "#undef cospif\n"
                             "#endif\n";

// 0 when the folder holds no glibc.
static unsigned glibc_in(const Call *call, const char *folder) {
    Buffer features = {0};
    call->ask->read(path_join(folder, "features.h"), 1 << 20, &features);
    unsigned minor = text_number_after(buffer_text(features), "define\t__GLIBC_MINOR__");
    return minor ? VERSION(2, minor) : 0;
}

// NULL for any other flag.
static const char *sysroot_in(const char *flag, const char *next) {
    if (words_match(flag, "--sysroot -isysroot"))
        return next;
    const char *root = text_after(flag, "--sysroot=");
    return root ? root : text_after(flag, "-isysroot");
}

// The command may choose another C library than the compiler's own.
static unsigned glibc_version(const Call *call) {
    Strings folders = command_items(call->command, OPT_INCLUDE_PATH);
    strings_append(&folders, command_items(call->command, OPT_SYSTEM_INCLUDE));
    Strings flags = host_flags(call->command);
    VEC_EACH (flag, &flags) {
        const char *root = sysroot_in(flag[0], flag[1]);
        // Any other word may be the value of an -isystem.
        strings_push(&folders, root ? path_join(root, "usr/include") : *flag);
    }
    VEC_EACH (item, &folders) {
        const char *folder = list_unquote(*item);
        unsigned version =
            words_match(folder, "?*/usr/include ?*/usr/include/") ? glibc_in(call, folder) : 0;
        if (version)
            return version;
    }
    return version_number(call_host(call).glibc);
}

void hide_glibc_math(Call *call) {
    if (!call_cuda(call) || call_cuda(call) >= VERSION(13, 2) ||
        !job_cuda_sources(call->command).count)
        return;
    // -M compiles nothing, and must not list a header that goes when the cache is cleared.
    OptionId phase = job_phase(call->command);
    if (phase == OPT_GENERATE_DEPENDENCIES || phase == OPT_GENERATE_NONSYSTEM_DEPENDENCIES)
        return;
    unsigned glibc = glibc_version(call);
    if (glibc < (call_cuda(call) < VERSION(13, 0) ? VERSION(2, 41) : VERSION(2, 42)))
        return;
    const char *path = repair_provide_file(call, header_name, header);
    if (!path)
        return;
    const char *folder = path_parent(path_parent(path));
    const char *flag = text_format(strchr(folder, ',') ? "-I\"%s\"" : "-I%s", folder);
    command_prepend(call->command, STRINGS(flag));
    call_report(call,
                "added %s, because glibc 2.%u declares math functions that this toolkit "
                "declares differently",
                flag, glibc % 1000);
}
