// The rules that repair a command which nvcc would refuse. Only windows-paths runs before them.
#pragma once

#include "rules/rule.h"

// In the order that they run, before those of config/repairs.ini. A zeroed rule ends the table.
extern const Rule repair_rules[];

// Whether the command lines of nvcc's steps would be about as long as the system allows, or longer.
bool repairs_overflows_step(const Command *command);
