// The files of config/ and kernels/ that the Makefile builds into the program, as C strings.
#pragma once

extern const char embedded_defaults_ini[];
extern const char embedded_rules_ini[];
extern const char embedded_repairs_ini[];
extern const char embedded_diagnoses_ini[];
extern const char embedded_smoke_cu[];
