#include "facts/mixed.h"

#include "facts/cmake_tree.h"
#include "os/file.h"
#include "os/path.h"
#include "settings/nearby.h"

// The header is half a megabyte, and the version follows its licence.
static Version header_version(const char *path) {
    char start[16384] = {0};
    file_read_start(path, start, sizeof start - 1);
    unsigned number = text_number_after(start, "#define CUDART_VERSION");
    return (Version){.major = number / 1000, .minor = number % 1000 / 10};
}

// Libraries are in lib64 or lib beside the headers, or one deeper: lib/x64, lib/x86_64-linux-gnu.
static Version runtime_version(const char *library) {
    const char *real = file_real_path(library);
    const char *folder = path_parent(real ? real : library);
    static const char header[] = "include/cuda_runtime_api.h";
    Version version = header_version(path_join(path_parent(folder), header));
    return version.major ? version
                         : header_version(path_join(path_parent(path_parent(folder)), header));
}

Mixture mixed_find(const Toolkit *toolkit) {
    const CMakeTree *tree = toolkit->tree;
    if (!tree)
        return (Mixture){0};
    if (versions_differ(tree->version, toolkit->version)) {
        const char *remedy =
            tree->untrusted
                ? text_format("the tree's own toolkit was passed over because others can write %s; "
                              "run `%s`, or set CUDA_HOME",
                              tree->untrusted, nearby_remedy(tree->untrusted))
                : "go back to that toolkit, or configure again with `cmake --fresh` or in an empty "
                  "folder";
        return (Mixture){
            text_format("%s was configured with CUDA %s and links that runtime, but %s "
                        "(from %s) is CUDA %s; %s",
                        tree->folder, version_text(tree->version), toolkit->nvcc, toolkit->found_by,
                        version_text(toolkit->version), remedy),
            .is_grave = true};
    }

    if (!tree->runtime || !toolkit->root || path_is_inside(tree->runtime, toolkit->root))
        return (Mixture){0};
    Version runtime = runtime_version(tree->runtime);
    if (!versions_differ(runtime, toolkit->version))
        return (Mixture){0};
    // Within one major version, a runtime serves the code of any older compiler.
    return (Mixture){
        text_format("find_package found the runtime of CUDA %s (%s) for %s, but %s is CUDA %s; "
                    "configure again with `cmake --fresh -DCUDAToolkit_ROOT=%s`",
                    version_text(runtime), tree->runtime, tree->folder, toolkit->nvcc,
                    version_text(toolkit->version), toolkit->root),
        .is_grave =
            runtime.major != toolkit->version.major || runtime.minor < toolkit->version.minor};
}
