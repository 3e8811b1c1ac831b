// Checks the six functions that both CUDA and newer glibcs declare, on the host and then on the GPU.
// Exits with 0 when every value is right, 1 when one is wrong, and 77 when the host's are right and
// there is no GPU.
#include <cmath>
#include <cstdio>
#include <mutex> // needs _GNU_SOURCE, which a cruder repair would take away

constexpr int FUNCTIONS = 6;
constexpr int POINTS = 40;
constexpr long double PI = 3.14159265358979323846264338327950288L;

struct Values {
    double at[POINTS][FUNCTIONS];
};

// Eighths are exact in every type.
__host__ __device__ double point(int index) {
    return (index + 1) / 8.0;
}

__host__ __device__ void evaluate(int index, double *values) {
    double x = point(index);
    values[0] = sinpi(x);
    values[1] = cospi(x);
    values[2] = rsqrt(x);
    values[3] = sinpif((float)x);
    values[4] = cospif((float)x);
    values[5] = rsqrtf((float)x);
}

__global__ void evaluate_all(Values *values) {
    evaluate(threadIdx.x, values->at[threadIdx.x]);
}

static bool are_right(const char *place, const Values &values) {
    static const char *const names[] = {"sinpi", "cospi", "rsqrt", "sinpif", "cospif", "rsqrtf"};
    int wrong = 0;
    for (int index = 0; index < POINTS; index++) {
        long double x = point(index);
        long double exact[] = {sinl(PI * x), cosl(PI * x), 1 / sqrtl(x)};
        for (int function = 0; function < FUNCTIONS; function++) {
            double value = values.at[index][function];
            if (fabsl(value - exact[function % 3]) <= (function < 3 ? 4e-15 : 1e-6))
                continue;
            printf("%s: %s(%Lg) gave %.17g\n", place, names[function], x, value);
            wrong++;
        }
    }
    printf("%s: %d of %d values are right\n", place, POINTS * FUNCTIONS - wrong, POINTS * FUNCTIONS);
    return !wrong;
}

int main() {
    Values on_host;
    for (int index = 0; index < POINTS; index++)
        evaluate(index, on_host.at[index]);
    if (!are_right("host", on_host))
        return 1;

    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || !devices) {
        puts("GPU: there is none");
        return 77;
    }
    Values *on_device = nullptr;
    Values copied = {};
    cudaMalloc(&on_device, sizeof copied);
    evaluate_all<<<1, POINTS>>>(on_device);
    cudaMemcpy(&copied, on_device, sizeof copied, cudaMemcpyDeviceToHost);
    cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess)
        printf("GPU: %s\n", cudaGetErrorString(error));
    return error == cudaSuccess && are_right("GPU", copied) ? 0 : 1;
}
