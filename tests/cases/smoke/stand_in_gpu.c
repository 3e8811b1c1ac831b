// Stands in for libcuda.so.1 and libcudart.so.12, so that the real smoke program, built by the real
// nvcc, runs with no GPU. Whether a launch works depends on the images really in the program.
//
//     GPUS         "90", or "80 90:busy 90". A GPU can be busy, full, hung, crashing or wrong.
//     DRIVER_CUDA  12080 unless set
//     LAUNCH_LOG   a file that gets each launch's GPU
#include <cuda_runtime_api.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_GPUS = 8 };

static struct {
    int architecture;
    char state[16];
} gpus[MOST_GPUS];
static int count;
static int current;
static const unsigned char *fat_binary;
static cudaError_t last_error;
static dim3 launch_grid;
static dim3 launch_block;

__attribute__((constructor)) static void read_gpus(void) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    const char *rest = getenv("GPUS");
    while (rest && !(visible && !*visible) && count < MOST_GPUS &&
           sscanf(rest, "%d:%15[a-z]", &gpus[count].architecture, gpus[count].state) >= 1) {
        count++;
        rest = strchr(rest + 1, ' ');
    }
}

static int driver_cuda(void) {
    return getenv("DRIVER_CUDA") ? atoi(getenv("DRIVER_CUDA")) : CUDART_VERSION;
}

static int is(const char *state) {
    return !strcmp(gpus[current].state, state);
}

// The driver, as far as __nvcc_device_query uses it.

int cuInit(unsigned flags) {
    return count ? 0 : 100;
}

int cuDeviceGetCount(int *answer) {
    *answer = count;
    return 0;
}

int cuDeviceGet(int *device, int index) {
    *device = index;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    int architecture = gpus[device].architecture;
    *value = attribute == cudaDevAttrComputeCapabilityMajor ? architecture / 10 : architecture % 10;
    return 0;
}

int cuGetErrorName(int error, const char **name) {
    *name = "CUDA_ERROR_NO_DEVICE";
    return 0;
}

// The runtime.

void **__cudaRegisterFatBinary(void **wrapper) {
    if (!fat_binary) // the second is the device link's, and empty
        fat_binary = wrapper[1];
    return wrapper;
}

void __cudaRegisterFatBinaryEnd(void) {
}
void __cudaUnregisterFatBinary(void) {
}
void __cudaRegisterFunction(void) {
}
void __cudaInitModule(void) {
}

static uint64_t field(const unsigned char *record, size_t offset, size_t size) {
    uint64_t value = 0;
    memcpy(&value, record + offset, size);
    return value;
}

static cudaError_t load_image(int gpu) {
    cudaError_t error = cudaErrorNoKernelImageForDevice;
    const unsigned char *image = fat_binary + field(fat_binary, 6, 2);
    const unsigned char *end = image + field(fat_binary, 8, 8);
    for (; image < end; image += field(image, 4, 4) + field(image, 8, 8)) {
        int is_ptx = field(image, 0, 2) == 1;
        int architecture = (int)field(image, 28, 4);
        if (architecture > gpu)
            continue;
        if (is_ptx ? driver_cuda() >= CUDART_VERSION : architecture / 10 == gpu / 10)
            return cudaSuccess;
        if (is_ptx)
            error = cudaErrorUnsupportedPtxVersion;
    }
    return error;
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = driver_cuda();
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *answer) {
    *answer = count;
    if (driver_cuda() / 1000 < CUDART_VERSION / 1000)
        return cudaErrorInsufficientDriver;
    return count ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    properties->major = gpus[device].architecture / 10;
    properties->minor = gpus[device].architecture % 10;
    snprintf(properties->name, sizeof properties->name, "Stand-in %d", gpus[device].architecture);
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    current = device;
    while (is("hung"))
        pause();
    if (is("crashing"))
        raise(SIGSEGV);
    return is("busy") ? cudaErrorDevicesUnavailable : cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t size) {
    *memory = malloc(size);
    return is("full") ? cudaErrorMemoryAllocation : cudaSuccess;
}

cudaError_t cudaMemset(void *memory, int value, size_t size) {
    memset(memory, value, size);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
    memcpy(to, from, size);
    return cudaSuccess;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, void *stream) {
    launch_grid = grid;
    launch_block = block;
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, void *stream) {
    *grid = launch_grid;
    *block = launch_block;
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared, cudaStream_t stream) {
    FILE *log = getenv("LAUNCH_LOG") ? fopen(getenv("LAUNCH_LOG"), "a") : NULL;
    if (log) {
        fprintf(log, "%d\n", gpus[current].architecture);
        fclose(log);
    }
    last_error = load_image(gpus[current].architecture);
    unsigned seed = *(unsigned *)arguments[0];
    unsigned *sums = *(unsigned **)arguments[1];
    for (unsigned index = is("wrong"); !last_error && index < grid.x * block.x; index++) {
        unsigned bits = (index + seed) * 2654435761U;
        sums[index / block.x] += bits ^ (bits >> 15);
    }
    return last_error;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

cudaError_t cudaDeviceReset(void) {
    return cudaSuccess;
}

#define NAME(error)                                                                                \
    case error:                                                                                    \
        return #error

const char *cudaGetErrorName(cudaError_t error) {
    switch (error) {
        NAME(cudaErrorNoKernelImageForDevice);
        NAME(cudaErrorUnsupportedPtxVersion);
        NAME(cudaErrorInsufficientDriver);
        NAME(cudaErrorNoDevice);
        NAME(cudaErrorDevicesUnavailable);
        NAME(cudaErrorMemoryAllocation);
    default:
        return "cudaErrorUnknown";
    }
}
