// Making a file look older than its sources.
#pragma once

#include <stdbool.h>

bool os_back_date(const char *path);
