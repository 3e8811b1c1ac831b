#include <cstdio>

template <typename T> __global__ void answer(T *out);

int main() {
    int *device;
    int value = -1;
    cudaMalloc(&device, sizeof value);
    answer<int><<<1, 1>>>(device);
    cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
    printf("%d\n", value);
}
