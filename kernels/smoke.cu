// Runs one kernel on each kind of visible GPU and checks what it computed. It prints lines that
// shim/smoke/result.c reads, and leaves the judging to the shim:
//
//     driver 13000
//     error cudaErrorInsufficientDriver     when no GPU can be listed, or for each kind:
//     gpu 90 pass NVIDIA H200               `pass`, `wrong-result` or the runtime's error
#include <cuda_runtime.h>
#include <stdio.h>

enum { BLOCKS = 4, THREADS = 128, MOST_GPUS = 256 };

__host__ __device__ static unsigned mix(unsigned index, unsigned seed) {
    unsigned bits = (index + seed) * 2654435761U;
    return bits ^ (bits >> 15);
}

// Each block adds up its threads' values through shared memory.
__global__ void sum_blocks(unsigned seed, unsigned *sums) {
    __shared__ unsigned partial[THREADS];
    partial[threadIdx.x] = mix(blockIdx.x * THREADS + threadIdx.x, seed);
    for (unsigned half = THREADS / 2; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = partial[0];
}

static cudaError_t launch(int device, unsigned seed, unsigned *sums) {
    unsigned *device_sums = NULL;
    cudaError_t error = cudaSetDevice(device);
    if (!error)
        error = cudaMalloc((void **)&device_sums, BLOCKS * sizeof *sums);
    // Otherwise an earlier run's answer could still be lying there.
    if (!error)
        error = cudaMemset(device_sums, 0, BLOCKS * sizeof *sums);
    if (!error) {
        cudaGetLastError(); // forgets another GPU's error
        sum_blocks<<<BLOCKS, THREADS>>>(seed, device_sums);
        error = cudaGetLastError();
    }
    if (!error)
        error = cudaMemcpy(sums, device_sums, BLOCKS * sizeof *sums, cudaMemcpyDeviceToHost);
    cudaDeviceReset();
    return error;
}

static bool sums_are_right(unsigned seed, const unsigned *sums) {
    for (unsigned block = 0; block < BLOCKS; block++) {
        unsigned expected = 0;
        for (unsigned thread = 0; thread < THREADS; thread++)
            expected += mix(block * THREADS + thread, seed);
        if (sums[block] != expected)
            return false;
    }
    return true;
}

// False when the GPU is taken, so that another of its kind is worth trying.
static bool try_gpu(int device, int architecture, const char *name) {
    unsigned seed = 1U + (unsigned)device;
    unsigned sums[BLOCKS];
    cudaError_t error = launch(device, seed, sums);
    const char *outcome = error                        ? cudaGetErrorName(error)
                          : sums_are_right(seed, sums) ? "pass"
                                                       : "wrong-result";
    printf("gpu %d %s %s\n", architecture, outcome, name);
    fflush(stdout);
    return error != cudaErrorDevicesUnavailable && error != cudaErrorMemoryAllocation;
}

int main() {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    printf("driver %d\n", driver);
    fflush(stdout);

    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    int answered[MOST_GPUS] = {0};
    for (int device = 0; !error && device < count && device < MOST_GPUS; device++) {
        cudaDeviceProp properties;
        error = cudaGetDeviceProperties(&properties, device);
        if (error)
            break;
        int architecture = properties.major * 10 + properties.minor;
        bool is_new_kind = true;
        for (int earlier = 0; earlier < device; earlier++)
            is_new_kind = is_new_kind && answered[earlier] != architecture;
        if (is_new_kind && try_gpu(device, architecture, properties.name))
            answered[device] = architecture;
    }
    if (error)
        printf("error %s\n", cudaGetErrorName(error));
    return 0;
}
