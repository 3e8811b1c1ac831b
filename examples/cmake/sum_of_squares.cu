#include <squares.h>

__device__ int square(int number);

static __managed__ int sum;

static __global__ void add_square() {
    atomicAdd(&sum, square(threadIdx.x + 1));
}

bool has_gpu() {
    int gpus = 0;
    return cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0;
}

int sum_of_squares(int count) {
    sum = 0;
    add_square<<<1, count>>>();
    return cudaDeviceSynchronize() == cudaSuccess ? sum : -1;
}
