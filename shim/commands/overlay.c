// --overlay DIR
#include "overlay/overlay.h"
#include "commands/commands.h"

// The real path that a folder will have once it is made.
static const char *real_path_to_be(const char *path) {
    Strings missing = {0};
    const char *real;
    while (!(real = file_real_path(path)) && !text_equal(path_parent(path), path)) {
        const char *parent = path_parent(path);
        strings_push(&missing, text_split(path + strlen(parent), "/\\").items[0]);
        path = parent;
    }
    real = real ? real : path;
    while (missing.count) {
        const char *name = missing.items[--missing.count];
        if (!text_equal(name, "."))
            real = text_equal(name, "..") ? path_parent(real) : path_join(real, name);
        const char *resolved = file_real_path(real);
        real = resolved ? resolved : real;
    }
    return real;
}

static const char *check_folder(const Toolkit *toolkit, const char *folder) {
    if (path_is_inside(folder, toolkit->root))
        return text_format("%s is inside the real toolkit, %s; choose a folder outside it", folder,
                           toolkit->root);
    if (!overlay_may_take(folder))
        return text_format("%s is neither empty nor an overlay; choose a new folder", folder);
    return NULL;
}

int overlay_command(Strings arguments) {
    if (arguments.count != 1 || !*arguments.items[0] || *arguments.items[0] == '-')
        message_fatal("usage: nvcc-shim --overlay DIR");
    const char *given = path_from_user(arguments.items[0]);
    const char *folder = real_path_to_be(path_join(env_working_folder(), given));

    Settings settings;
    Toolkit toolkit;
    message_fatal_if(settings_load(FOR_INSPECTION, &settings));
    message_fatal_if(toolkit_find(&settings, NULL, &toolkit));
    message_fatal_if(check_folder(&toolkit, folder));
    message_fatal_if(overlay_make(overlay_of(&toolkit), folder));
    printf("%s is an overlay of CUDA %s (%s)\n", folder, version_text(toolkit.version),
           toolkit.nvcc);
    return 0;
}
