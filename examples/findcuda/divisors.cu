#include <cstdio>

__managed__ int result;

__global__ void count_divisors(int number) {
    if (number % (threadIdx.x + 1) == 0)
        atomicAdd(&result, 1);
}

int main() {
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
        puts("no GPU to run on");
        return 77;
    }

    count_divisors<<<1, 360>>>(360);
    bool right = cudaDeviceSynchronize() == cudaSuccess && result == 24;
    puts(right ? "the results are right" : "the results are WRONG");
    return right ? 0 : 1;
}
