#include "scale.cuh"

template <typename T> __global__ void scale(T *values, T factor) {
    values[threadIdx.x] *= factor;
}

template __global__ void scale<float>(float *, float);
