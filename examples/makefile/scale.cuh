#pragma once

// Defined in scale.cu and launched from main.cu, which plain nvcc cannot link from CUDA 13 on.
template <typename T> __global__ void scale(T *values, T factor);
