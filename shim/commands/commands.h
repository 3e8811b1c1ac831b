// The shim's own commands. Each gets the arguments after its name and returns the exit code.
#pragma once

#include "base/vec.h"

int explain_command(Strings arguments);
int explain_json_command(Strings arguments);
int doctor_command(Strings arguments);
int doctor_json_command(Strings arguments);
int smoke_command(Strings arguments);
int status_command(Strings arguments);
int report_command(Strings arguments);
int diagnose_command(Strings arguments);
int overlay_command(Strings arguments);
int exec_command(Strings arguments);
int show_config_command(Strings arguments);
