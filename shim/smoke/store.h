// The smoke run's files in the state folder. Each is named by a key and a kind.
#pragma once

#include "smoke/verdict.h"

const char *store_name(uint64_t key, const char *kind); // "smoke-0123456789abcdef.verdict"
Strings store_names(const char *root, const char *kind);
// Also drops the oldest files, once there are very many.
bool smoke_store_write(const char *root, const char *name, const void *bytes, size_t size);

bool store_read_verdict(const char *root, uint64_t key, Verdict *verdict);
// Dates the verdict and counts the try, then saves it.
void store_write_verdict(const char *root, uint64_t key, Verdict *verdict);

uint64_t store_now(void); // as in Verdict.time
