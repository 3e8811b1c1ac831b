#include <cstdio>

__managed__ int result;

__global__ void sum_thread_numbers() {
    atomicAdd(&result, threadIdx.x);
}

int main() {
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
        puts("no GPU to run on");
        return 77;
    }

    sum_thread_numbers<<<1, 101>>>();
    bool right = cudaDeviceSynchronize() == cudaSuccess && result == 5050;
    puts(right ? "the results are right" : "the results are WRONG");
    return right ? 0 : 1;
}
