// The variables that make ccache call the shim wherever it would run nvcc.
//
// nvcc's children must never inherit them: a gcc that is a link to ccache would call the shim too,
// without end. ccache takes settings as arguments only from 4.8, so the shim that is called back
// puts the user's own values back.
#pragma once

void callback_set(void);
// Does nothing unless an outer shim has called callback_set.
void callback_undo(void);
