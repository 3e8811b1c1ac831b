// A stand-in for cl.exe, good enough for the real nvcc.exe. Its version and target are those of its
// folder, as in 14.39.33519\bin\Hostx64\x64. It adds each call's arguments to cl.log, preprocesses
// with the Linux side's g++ under MSVC's macros, and "compiles" by making an empty object.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/windows_path.h"
#include "os/env.h"
#include "os/file.h"
#include "os/path.h"
#include "os/system.h"
#include "os/win32/internal.h"

// Wine's own exports, for reaching Linux.
typedef char *(*UnixFileName)(const wchar_t *path);
typedef LONG (*UnixSpawn)(const char *const *argv, int wait);

static void (*wine_export(const char *library, const char *name))(void) {
    return (void (*)(void))GetProcAddress(GetModuleHandleA(library), name);
}

static const char *unix_path(const char *path) {
    UnixFileName convert = (UnixFileName)wine_export("kernel32", "wine_get_unix_file_name");
    const char *converted = convert(wide_from_text(path));
    return converted ? converted : path;
}

static const char *read_text(const char *path) {
    Buffer content = {0};
    file_read(path, SIZE_MAX, &content);
    return buffer_text(content);
}

static Strings split_variable(const char *name) {
    return windows_command_split(env_get(name) ? env_get(name) : "");
}

static Strings expand(Strings given) {
    Strings arguments = split_variable("CL");
    VEC_EACH (argument, &given)
        strings_append(&arguments, **argument == '@'
                                       ? windows_command_split(read_text(*argument + 1))
                                       : STRINGS(*argument));
    strings_append(&arguments, split_variable("_CL_"));
    return arguments;
}

static void log_call(Strings arguments) {
    const char *line = text_format("cl [%s]\n", text_join(arguments, "] ["));
    int log = file_open("cl.log", OPEN_WRITE | OPEN_CREATE | OPEN_APPEND, 0644);
    file_write_at(log, line, strlen(line), -1);
    file_close(log);
}

// The rest of the last argument that starts with the option, after either a dash or a slash.
static const char *option(Strings arguments, const char *name) {
    const char *value = NULL;
    VEC_EACH (argument, &arguments)
        if (**argument && strchr("-/", **argument) && text_starts_with(*argument + 1, name))
            value = text_after(*argument + 1, name);
    return value;
}

static Strings msvc_macros(Strings arguments, unsigned long minor) {
    const char *language = text_equal(option(arguments, "std:"), "c++17") ? "201703L" : "201402L";
    bool honest = text_equal(option(arguments, "Zc:__cplusplus"), "");
    bool conforming = text_equal(option(arguments, "Zc:preprocessor"), "");
    return STRINGS("-D_WIN32", "-D_WIN64", "-D_M_AMD64", text_format("-D_MSC_VER=19%02lu", minor),
                   text_format("-D_MSC_FULL_VER=19%02lu33519", minor),
                   text_format("-D_MSVC_LANG=%s", language), "-U__cplusplus",
                   text_format("-D__cplusplus=%s", honest ? language : "199711L"),
                   text_format("-D_MSVC_TRADITIONAL=%d", !conforming),
                   // In place of cuda_runtime.h, which needs Microsoft's own headers.
                   "-D__global__=__declspec(__global__)", "-D__device__=__declspec(__device__)");
}

static int preprocess(Strings arguments, unsigned long minor) {
    const char *result = text_format("preprocessed-%lu", GetCurrentProcessId());
    Strings argv = STRINGS("g++", "-E", "-w", "-undef", "-nostdinc", "-x", "c++", "-o");
    strings_push(&argv, unix_path(result));
    strings_append(&argv, msvc_macros(arguments, minor));
    VEC_EACH (argument, &arguments) {
        if (text_equal(*argument, "-D") && argument[1])
            strings_push(&argv, text_format("-D%s", argument[1]));
        else if (text_starts_with(*argument, "-D"))
            strings_push(&argv, *argument);
        else if (text_starts_with(*argument, "-I"))
            strings_push(&argv, text_format("-I%s", unix_path(*argument + 2)));
        else if (text_matches(*argument, "*.cu") || text_matches(*argument, "*.cpp"))
            strings_push(&argv, unix_path(*argument));
    }
    LONG status = ((UnixSpawn)wine_export("ntdll", "__wine_unix_spawnvp"))(argv.items, TRUE);
    fputs(read_text(result), stdout);
    file_remove(result);
    return status ? 2 : 0;
}

int main(int argc, char **argv) {
    Strings given = os_start(argc, argv);
    Strings arguments = expand(given);
    log_call(arguments);
    const char *toolset = strstr(env_own_path(), "\\14.");
    unsigned long minor = toolset ? strtoul(toolset + strlen("\\14."), NULL, 10) : 0;
    if (!given.count)
        fprintf(stderr, "Microsoft (R) C/C++ Optimizing Compiler Version 19.%02lu.33519 for %s\r\n",
                minor, path_name(path_parent(env_own_path())));
    if (strings_contain(arguments, "-E"))
        return preprocess(arguments, minor);
    const char *object = option(arguments, "Fo");
    return object && file_replace(object, "", 0, 0644) ? 2 : 0;
}
