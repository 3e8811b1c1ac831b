// --explain prints the plan that a real run would follow.
#include "commands/explain.h"

#include "base/json.h"
#include "commands/commands.h"
#include "run/run.h"
#include "smoke/smoke.h"

static const char *const kind_names[] = {[CALL_QUERY] = "query",
                                         [CALL_PREPROCESS] = "preprocess",
                                         [CALL_COMPILE] = "compile",
                                         [CALL_LINK] = "link"};

// This machine's toolkit is used unless another version or platform is assumed. For another
// platform, it still gives the version.
static Toolkit choose_toolkit(const Setup *setup, const AssumedFacts *facts) {
    Version cuda = facts->cuda;
    Toolkit toolkit;
    if (!cuda.major) {
        const char *error = toolkit_find_for(&setup->settings, setup->invocation, &toolkit);
        message_fatal_if(facts->are_given ? NULL : error);
        if (!error && os_is_this_platform(facts->platform))
            return toolkit;
        cuda = error ? (Version){0} : toolkit.version;
    }
    toolkit = toolkit_assume(cuda);
    toolkit.prefixes_steps &= facts->platform != PLATFORM_WINDOWS;
    return toolkit;
}

static void make_plan(Strings arguments, Plan *plan) {
    AssumedFacts *facts = NEW(AssumedFacts);
    message_fatal_if(assume_read(&arguments, facts));
    Setup *setup = setup_load(arguments);
    message_fatal_if(setup->settings_error);
    if (!setup->invocation.arguments.count)
        message_fatal("--explain needs nvcc's arguments, as in: nvcc-shim --explain -c kernel.cu");
    Toolkit toolkit = choose_toolkit(setup, facts);
    Assumptions assumed = {facts->platform, facts->host.kind ? &facts->host : NULL};
    message_fatal_if(run_make_plan(&setup->settings, &toolkit, setup->invocation, &assumed, plan));
}

static Strings notes_on(const Plan *plan) {
    Strings notes = {0};
    strings_append(&notes, plan->settings->notes);
    VEC_EACH (variable, &plan->environment)
        if (text_matches(variable->name, "NVCC_*_FLAGS"))
            strings_push(&notes, text_format("%s is now part of the command", variable->name));
    if (plan->command.flaw)
        strings_push(&notes,
                     text_format("the command goes to nvcc untouched: %s", plan->command.flaw));
    return notes;
}

static const char *pasteable(const Plan *plan) {
    return paste_command(plan->environment, plan_argv_with_cache(plan),
                         plan->command.dialect.platform);
}

static const char *describe_host(const Plan *plan) {
    Host host = plan_host(plan);
    if (!host.kind)
        return host.path ? text_format("%s, of an unknown kind", host.path) : "none was found";
    const char *version = host.version.major ? text_format(" %s", version_text(host.version)) : "";
    return text_format("%s%s, %s", host_kind_name(host.kind), version,
                       host.path ? host.path : "assumed");
}

static const char *describe_call(const Plan *plan) {
    Buffer text = {0};
    buffer_add_text(&text, plan->job.is_dry_run ? "dry run" : kind_names[plan->job.kind]);
    if (plan->job.sources.count)
        buffer_format(&text, " of %s", text_join(plan->job.sources, ", "));
    if (plan->is_probe)
        buffer_add_text(&text, ", as a build system's probe");
    return text.items;
}

// The text may come from a project's files, so it does not get to start lines or drive a terminal.
static void print_line(const char *label, const char *text) {
    printf("%-9s", label);
    for (; *text; text++) {
        if (iscntrl((unsigned char)*text))
            printf("\\x%02x", *text);
        else
            putchar(*text);
    }
    putchar('\n');
}

int explain_command(Strings arguments) {
    Plan plan;
    make_plan(arguments, &plan);
    const Toolkit *toolkit = &plan.toolkit;
    print_line("toolkit", text_format("CUDA %s, %s (from %s)", version_text(toolkit->version),
                                      toolkit->nvcc, toolkit->found_by));
    print_line("host", describe_host(&plan));
    print_line("call", describe_call(&plan));
    VEC_EACH (change, &plan.changes)
        print_line("change", text_format("%s: %s", change->rule, change->reason));
    if (!plan.changes.count)
        print_line("change", "none");
    print_line("memory", run_describe_memory(&plan));
    print_line("smoke", smoke_describe(&plan));
    Strings notes = notes_on(&plan);
    VEC_EACH (note, &notes)
        print_line("note", *note);
    printf("\n%s\n", pasteable(&plan));
    return 0;
}

static json_t *version_json(Version version) {
    return json_text(version.major ? version_text(version) : NULL);
}

static json_t *host_json(Host host) {
    return json_pack("{so so so}", "kind", json_text(host_kind_name(host.kind)), "version",
                     version_json(host.version), "path", json_text(host.path));
}

static json_t *changes_json(Changes changes) {
    json_t *array = json_array();
    VEC_EACH (change, &changes)
        json_array_append_new(array, json_pack("{so so}", "rule", json_text(change->rule), "reason",
                                               json_text(change->reason)));
    return array;
}

static json_t *environment_json(Variables environment) {
    json_t *object = json_object();
    VEC_EACH (variable, &environment)
        json_object_set_new(object, variable->name, json_text(variable->value));
    return object;
}

int explain_json_command(Strings arguments) {
    Plan plan;
    make_plan(arguments, &plan);
    bool is_windows = plan.command.dialect.platform == PLATFORM_WINDOWS;
    json_t *object = json_object();
    json_object_set_new(object, "argv", json_texts(plan_argv(&plan)));
    json_object_set_new(object, "cuda", version_json(plan.toolkit.version));
    json_object_set_new(object, "changes", changes_json(plan.changes));
    json_object_set_new(object, "environment", environment_json(plan.environment));
    json_object_set_new(object, "launcher", json_text(plan.cache));
    json_object_set_new(object, "command", json_text(pasteable(&plan)));
    json_object_set_new(object, "found_by", json_text(plan.toolkit.found_by));
    json_object_set_new(object, "os", json_text(is_windows ? "windows" : "linux"));
    json_object_set_new(object, "host", host_json(plan_host(&plan)));
    json_object_set_new(object, "call", json_text(kind_names[plan.job.kind]));
    json_object_set_new(object, "probe", json_boolean(plan.is_probe));
    json_object_set_new(object, "sources", json_texts(plan.job.sources));
    json_object_set_new(object, "outputs", json_texts(plan.job.outputs));
    json_object_set_new(object, "memory", json_text(run_describe_memory(&plan)));
    json_object_set_new(object, "smoke", json_text(smoke_describe(&plan)));
    json_object_set_new(object, "notes", json_texts(notes_on(&plan)));
    puts(json_dumps(object, JSON_INDENT(2)));
    return 0;
}
