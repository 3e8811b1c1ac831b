// ccache in front of the shim, when it does not ask for the fingerprint.
//
// In depend mode it would store an object under a key that knows nothing of the shim's settings.
// So the shim declines that compile and makes nothing, and ccache then passes the call on uncached.
// It also passes on `ccache nvcc-shim /path/nvcc ARGS`. Both calls get that ccache behind the shim.
#pragma once

#include "plan/plan.h"

// Whether ccache is running this call, and waits for it.
bool front_is_ccache(void);
// Records that this run of ccache has hashed the fingerprint.
void front_note_fingerprint(const Plan *plan);
// Whether ccache would store this compile without a fingerprint.
bool front_lacks_fingerprint(const Plan *plan);
_Noreturn void front_decline(const Plan *plan);

// The ccache that has passed this compile on, then the settings among its arguments. Or nothing.
Strings front_passed_on_by(const Plan *plan);
