// The core rules that are written in C. rules.c names them and puts them in order.
#pragma once

#include "rules/rule.h"

void convert_windows_paths(Call *call);
void replace_targets(Call *call);
void drop_duplicate_options(Call *call);
void drop_overridden_ptxas_options(Call *call);
void drop_duplicate_targets(Call *call);
void choose_stub_mode(Call *call);
void check_mixed_toolkits(Call *call);

// Returns NULL, or what is wrong with the `arch` setting.
const char *arch_setting_check(const Settings *settings);
