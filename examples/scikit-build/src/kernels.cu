static __managed__ int sum;

static __global__ void add_cube() {
    int number = threadIdx.x + 1;
    atomicAdd(&sum, number * number * number);
}

extern "C" int count_gpus() {
    int gpus = 0;
    return cudaGetDeviceCount(&gpus) == cudaSuccess ? gpus : 0;
}

// 1 + 8 + ... + count * count * count, or -1 when the GPU reports an error.
extern "C" int sum_of_cubes(int count) {
    sum = 0;
    add_cube<<<1, count>>>();
    return cudaDeviceSynchronize() == cudaSuccess ? sum : -1;
}
