#include "settings/settings.h"
#include "base/env.h"
#include "base/message.h"
#include "commands.h"

int show_config_command(Strings arguments) {
    (void)arguments;
    message_fatal("this command is not built yet");
}
const char *settings_load(SettingsUse use, Settings *settings) {
    (void)use;
    const char *state = env_get("NVCC_SHIM_STATE_DIR");
    *settings =
        (Settings){.nvcc = env_get("NVCC_SHIM_NVCC"), .state_dir = state, .ledger_dir = state};
    return NULL;
}
