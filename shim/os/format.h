// Has the compiler check a printf-like function's arguments.
#pragma once

#ifdef _WIN32
#define PRINTF_LIKE(string, first) __attribute__((format(gnu_printf, string, first)))
#else
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#endif
