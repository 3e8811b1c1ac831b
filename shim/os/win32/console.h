// Shows the shim's UTF-8 on a console. The console's code page is left alone, because every compile
// in a build shares it. Instead the shim's own streams go through a thread that writes UTF-16.
#pragma once

#include <stdbool.h>

// Does nothing to a stream that goes to a file or a pipe.
void console_divert(void);
// Waits until all has been shown, and puts the real streams back, as a child must inherit them.
void console_restore(void);
bool console_is_behind(int file);
