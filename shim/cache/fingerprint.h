// What a cache cannot see for itself: the shim's settings, the toolkit behind it, and the variables
// that nvcc reads. No path goes in where it can be helped, so that machines share results.
#pragma once

#include "plan/plan.h"

// Whether this is the preprocessor run whose output such a cache hashes.
bool fingerprint_is_wanted(const Plan *plan);
// Ends that output with the fingerprint.
void fingerprint_append(const Plan *plan);

// For ccache behind the shim, which sees the rules' work in the arguments. 0 when it sees all.
uint64_t fingerprint_of_unseen(const Plan *plan);
