#include <cstdio>

__managed__ int result;

__global__ void count_set_bits() {
    atomicAdd(&result, __popc(threadIdx.x));
}

int main() {
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
        puts("no GPU to run on");
        return 77;
    }

    count_set_bits<<<1, 256>>>();
    bool right = cudaDeviceSynchronize() == cudaSuccess && result == 256 * 8 / 2;
    puts(right ? "the results are right" : "the results are WRONG");
    return right ? 0 : 1;
}
