#pragma once

bool has_gpu();

// 1 + 4 + ... + count * count, or -1 when the GPU reports an error.
int sum_of_squares(int count);
