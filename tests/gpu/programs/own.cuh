// Each file that includes this gets a put<int> of its own, which stores that file's VALUE.
template <typename T> __global__ void put(T *out) {
    *out = VALUE;
}

static int fetch() {
    int *device;
    int value = -1;
    cudaMalloc(&device, sizeof value);
    put<int><<<1, 1>>>(device);
    cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
    cudaFree(device);
    return value;
}
