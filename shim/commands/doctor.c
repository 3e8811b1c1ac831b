// --doctor: gathers the facts, has each check judge them, and prints the findings.
#include <stdio.h>

#include "commands/commands.h"
#include "commands/doctor_checks.h"
#include "facts/gpu.h"
#include "os/env.h"
#include "settings/layer.h"
#include "smoke/trial.h"

// Loading stops at the first wrong setting, before the variables that may choose the toolkit.
static void add_sound_variables(Settings *settings) {
    Strings names = env_names(SETTING_PREFIX);
    VEC_EACH (name, &names)
        layer_add_variable(settings, *name, env_get(*name));
}

static HostFacts host_facts(const Plan *plan) {
    const char *ccbin = command_value(&plan->command, OPT_COMPILER_BINDIR);
    return (HostFacts){
        .platform = os_platform,
        .host = plan_host(plan),
        .limits = host_limits_read(&plan->toolkit),
        .cuda = plan->toolkit.version,
        .ccbin = ccbin ? ccbin : env_get("NVCC_CCBIN"),
        .allows_unsupported = command_has(&plan->command, OPT_ALLOW_UNSUPPORTED_COMPILER),
        .prompt_target = env_get("VSCMD_ARG_TGT_ARCH"),
    };
}

// All that can be said of the driver and the GPUs when no kernel can be built for them.
static void count_gpus(Findings *findings, const Toolkit *toolkit) {
    Driver driver = gpu_driver();
    if (driver.version)
        findings_ok(findings, "driver", driver.version);
    if (!toolkit) {
        findings_ok(findings, "gpu", driver.present ? "not tried without a toolkit" : "none");
        return;
    }
    GpuCensus census = gpu_census(toolkit);
    if (census.absent)
        findings_ok(findings, "gpu", text_format("none (%s)", census.problem));
    else if (census.problem)
        findings_warn(findings, "gpu", census.problem, "`nvidia-smi` may say more");
    VEC_EACH (architecture, &census.architectures)
        findings_ok(findings, "gpu", text_format("sm_%s, not tried", *architecture));
}

// False when it got no kernel to the GPUs.
static bool check_compile(Findings *findings, const Settings *settings, const Toolkit *toolkit,
                          Strings flags, Variables *environment) {
    Plan plan;
    const char *error = recipe_plan(settings, toolkit, flags, &plan);
    if (error) {
        findings_fault(findings, "build", error, "correct that flag, rule or setting");
        return false;
    }
    *environment = plan.environment;
    // The later checks see the machine as repaired, so they would not mention what was wrong.
    VEC_EACH (change, &plan.changes)
        if (!text_equal(change->rule, RULE_STUBS)) // which depends on the file
            findings_ok(findings, "rules", text_format("%s: %s", change->rule, change->reason));
    HostFacts facts = host_facts(&plan);
    check_host(findings, &facts);
    if (findings_count(*findings, LEVEL_FAULT))
        return false;
    Recipe recipe = recipe_make(&plan, gpu_driver());
    recipe.builds_without_gpu = true;
    Verdict verdict = trial_run(&recipe);
    check_gpus(findings, &recipe, &verdict);
    return !verdict.unbuilt;
}

static Findings examine(Strings arguments) {
    Findings findings = {0};
    Settings settings;
    const char *error = settings_load(FOR_INSPECTION, &settings);
    if (error)
        add_sound_variables(&settings);
    check_settings(&findings, &settings, error);

    Invocation invocation = invocation_read(arguments, &settings);
    Toolkit toolkit;
    error = toolkit_find(&settings, invocation.nvcc, &toolkit);
    if (error)
        findings_fault(&findings, "toolkit", error,
                       "install a CUDA toolkit, or point NVCC_SHIM_NVCC at one");
    const Toolkit *chosen = error ? NULL : &toolkit;
    check_toolkits(&findings, chosen, toolkit_list(&settings));
    Variables environment = {0};
    if (!chosen || !check_compile(&findings, &settings, chosen, invocation.arguments, &environment))
        count_gpus(&findings, chosen);

    Budget budget = schedule_budget(&settings);
    check_memory(&findings, &budget, os_available_memory(&budget.machine));
    check_caches(&findings, &settings);
    check_folders(&findings, &settings, environment);
    return findings;
}

static int report(Findings findings, const char *(*format)(Findings findings)) {
    fputs(format(findings), stdout);
    return findings_count(findings, LEVEL_FAULT) ? 1 : 0;
}

int doctor_json_command(Strings arguments) {
    return report(examine(arguments), findings_json);
}

int doctor_command(Strings arguments) {
    if (arguments.count && text_equal(arguments.items[0], "--json"))
        return doctor_json_command(strings_after(arguments, 1));
    return report(examine(arguments), findings_text);
}
