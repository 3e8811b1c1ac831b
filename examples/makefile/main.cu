#include <cstdio>

#include "scale.cuh"

int main() {
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
        puts("no GPU to run on");
        return 77;
    }

    const int count = 256;
    float *values = nullptr;
    if (cudaMallocManaged(&values, count * sizeof *values) != cudaSuccess)
        return 1;
    for (int i = 0; i < count; i++)
        values[i] = i;
    scale<<<1, count>>>(values, 3.0f);

    bool right = cudaDeviceSynchronize() == cudaSuccess;
    for (int i = 0; right && i < count; i++)
        right = values[i] == 3.0f * i;
    puts(right ? "the results are right" : "the results are WRONG");
    return right ? 0 : 1;
}
