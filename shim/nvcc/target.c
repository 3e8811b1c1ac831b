#include "nvcc/target.h"

// Far more than any toolkit has. It keeps the searches below from growing with the command.
enum { MOST_TARGETS = 512 };

static const char *const code_prefixes[] = {
    [CODE_SASS] = "sm_", [CODE_PTX] = "compute_", [CODE_LTO] = "lto_"};

Architecture architecture_read(const char *text) {
    size_t digits = strspn(text, "0123456789");
    const char *suffix = text + digits;
    bool has_valid_end = !*suffix || text_equal(suffix, "a") || text_equal(suffix, "f");
    if (digits < 2 || digits > 4 || text[0] == '0' || !has_valid_end)
        return (Architecture){0};
    return (Architecture){(unsigned)strtoul(text, NULL, 10), *suffix};
}

Architecture architecture_read_typed(const char *text) {
    const char *dot = strchr(text, '.');
    if (dot && strspn(dot + 1, "0123456789") == 1)
        text = text_format("%.*s%s", (int)(dot - text), text, dot + 1);
    return architecture_read(text);
}

const char *architecture_text(Architecture architecture) {
    return text_format("%u%s", architecture.number, (char[]){architecture.suffix, '\0'});
}

bool option_names_targets(OptionId id) {
    return id == OPT_GPU_ARCHITECTURE || id == OPT_GPU_CODE || id == OPT_GENERATE_CODE;
}

static bool architecture_equal(Architecture a, Architecture b) {
    return a.number == b.number && a.suffix == b.suffix;
}

// "sm_86" gives a target with its kind and code.
static Target read_code(const char *text) {
    for (CodeKind kind = 0; kind < COUNT_OF(code_prefixes); kind++) {
        const char *rest = text_after(text, code_prefixes[kind]);
        if (rest)
            return (Target){.kind = kind, .code = architecture_read(rest)};
    }
    return (Target){0};
}

static bool add_codes(const char *arch, Strings codes, Targets *targets) {
    Target from = read_code(arch);
    if (from.kind != CODE_PTX || !from.code.number || !codes.count || codes.count > MOST_TARGETS)
        return false;
    VEC_EACH (code, &codes)
        if (!read_code(*code).code.number)
            return false;
    VEC_EACH (code, &codes) {
        Target target = read_code(*code);
        target.from = from.code;
        VEC_PUSH(targets, target);
    }
    return true;
}

// Reads one keyword's value and the comma after it. Returns NULL when a group is not closed.
static const char *take_keyword_value(const char **text) {
    static const char *const groups[][2] = {{"[", "]"}, {"\"", "\""}, {"\\\"", "\\\""}};
    const char *start = *text;
    const char *end = start + strcspn(start, ",");
    const char *after = end;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (!text_starts_with(*text, groups[i][0]))
            continue;
        start += strlen(groups[i][0]);
        end = strstr(start, groups[i][1]);
        if (!end)
            return NULL;
        after = end + strlen(groups[i][1]);
    }
    if (*after && *after != ',')
        return NULL;
    *text = after + (*after == ',');
    return text_copy(start, (size_t)(end - start));
}

bool targets_from_gencode(const char *value, Targets *targets) {
    const char *arch = NULL;
    const char *code = NULL;
    while (*value) {
        const char **slot = text_starts_with(value, "arch=")   ? &arch
                            : text_starts_with(value, "code=") ? &code
                                                               : NULL;
        if (!slot || *slot)
            return false;
        value = strchr(value, '=') + 1;
        *slot = take_keyword_value(&value);
        if (!*slot)
            return false;
    }
    return arch && code && add_codes(arch, text_split(code, ","), targets);
}

bool targets_from_arch(const Command *command, Targets *targets) {
    const char *arch = command_value(command, OPT_GPU_ARCHITECTURE);
    if (!arch)
        return false;
    if (command_has(command, OPT_GPU_CODE)) {
        const char *codes = text_join(command_items(command, OPT_GPU_CODE), ",");
        return add_codes(arch, text_split(codes, ",\""), targets);
    }
    Target target = read_code(arch);
    if (!target.code.number)
        return false;
    target.from = target.code;
    VEC_PUSH(targets, target);
    if (target.kind == CODE_SASS)
        VEC_PUSH(targets, (Target){target.from, CODE_PTX, target.code});
    return true;
}

// Machine code for each plain architecture, and PTX for the newest major one.
static void add_all(Strings known, bool only_major, Targets *targets) {
    Architecture newest_major = {0};
    VEC_EACH (name, &known) {
        Architecture each = architecture_read(*name);
        bool is_major = each.number % 10 == 0;
        if (each.suffix || (only_major && !is_major && name != known.items))
            continue;
        VEC_PUSH(targets, (Target){each, CODE_SASS, each});
        if (is_major)
            newest_major = each;
    }
    if (newest_major.number)
        VEC_PUSH(targets, (Target){newest_major, CODE_PTX, newest_major});
}

Targets command_targets(const Command *command, Strings known) {
    Targets named = {0};
    const char *arch = command_value(command, OPT_GPU_ARCHITECTURE);
    if (text_equal(arch, "all") || text_equal(arch, "all-major"))
        add_all(known, text_equal(arch, "all-major"), &named);
    else
        targets_from_arch(command, &named);
    VEC_EACH (argument, &command->arguments)
        if (argument_is(argument, OPT_GENERATE_CODE) && argument->value)
            targets_from_gencode(argument->value, &named);
    Targets distinct = {0};
    VEC_EACH (target, &named)
        targets_add(&distinct, *target);
    return distinct;
}

bool targets_contain(Targets targets, Target target) {
    VEC_EACH (each, &targets)
        if (each->kind == target.kind && architecture_equal(each->from, target.from) &&
            architecture_equal(each->code, target.code))
            return true;
    return false;
}

bool targets_add(Targets *targets, Target target) {
    if (targets_contain(*targets, target))
        return false;
    if (targets->count < MOST_TARGETS)
        VEC_PUSH(targets, target);
    return true;
}

const char *target_code(Target target) {
    return text_format("%s%s", code_prefixes[target.kind], architecture_text(target.code));
}

const char *target_gencode(Target target) {
    return text_format("arch=compute_%s,code=%s", architecture_text(target.from),
                       target_code(target));
}

Strings targets_flags(Targets targets) {
    Strings flags = {0};
    VEC_EACH (target, &targets)
        strings_push(&flags, text_format("-gencode=%s", target_gencode(*target)));
    return flags;
}

size_t targets_count_passes(Targets targets) {
    Targets passes = {0};
    VEC_EACH (target, &targets)
        targets_add(&passes, (Target){.from = target->from});
    return passes.count;
}

static bool take_ending(const char **text, const char *ending) {
    if (!text_ends_with(*text, ending))
        return false;
    *text = text_copy(*text, strlen(*text) - strlen(ending));
    return true;
}

static bool add_list_item(const char *item, Targets *targets) {
    bool adds_ptx = take_ending(&item, "+ptx");
    bool is_virtual = take_ending(&item, "-virtual") || text_starts_with(item, "compute_");
    take_ending(&item, "-real");
    if (text_starts_with(item, "sm_") || text_starts_with(item, "compute_"))
        item = strchr(item, '_') + 1;
    Architecture architecture = architecture_read_typed(item);
    if (!architecture.number)
        return false;
    if (!is_virtual)
        targets_add(targets, (Target){architecture, CODE_SASS, architecture});
    if (is_virtual || adds_ptx)
        targets_add(targets, (Target){architecture, CODE_PTX, architecture});
    return true;
}

const char *targets_from_list(const char *list, Targets *targets) {
    Strings items = text_split(list, ";, \t\"'");
    VEC_EACH (item, &items)
        if (!add_list_item(text_lower(*item), targets))
            return text_format("`%s` is not an architecture; write native, 86 or 8.0;9.0a+PTX",
                               *item);
    return items.count ? NULL : "no architecture is named; write native, 86 or 8.0;9.0a+PTX";
}
