#include <cstdio>

#include <cutlass/gemm/device/gemm.h>

using Rows = cutlass::layout::RowMajor;
using Gemm = cutlass::gemm::device::Gemm<float, Rows, float, Rows, float, Rows>;

constexpr int M = 96, N = 80, K = 64;

// Small whole numbers, so that every order of summing gives the same floats.
static float *make_matrix(int count, int period) {
    float *matrix = nullptr;
    if (cudaMallocManaged(&matrix, count * sizeof *matrix) != cudaSuccess)
        exit(1);
    for (int i = 0; i < count; i++)
        matrix[i] = i % period - 2;
    return matrix;
}

static bool is_product(const float *a, const float *b, const float *c) {
    for (int row = 0; row < M; row++)
        for (int column = 0; column < N; column++) {
            float sum = 0;
            for (int i = 0; i < K; i++)
                sum += a[row * K + i] * b[i * N + column];
            if (c[row * N + column] != sum)
                return false;
        }
    return true;
}

int main() {
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
        puts("no GPU to run on");
        return 77;
    }

    float *a = make_matrix(M * K, 7), *b = make_matrix(K * N, 11), *c = make_matrix(M * N, 3);
    cutlass::Status status = Gemm()({{M, N, K}, {a, K}, {b, N}, {c, N}, {c, N}, {1.0f, 0.0f}});

    bool right = status == cutlass::Status::kSuccess && cudaDeviceSynchronize() == cudaSuccess &&
                 is_product(a, b, c);
    puts(right ? "the results are right" : "the results are WRONG");
    return right ? 0 : 1;
}
