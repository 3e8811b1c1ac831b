# cmake -B build -DCMAKE_CUDA_COMPILER=nvcc-shim -DCMAKE_PREFIX_PATH=/path/to/cutlass
# cmake --build build
cmake_minimum_required(VERSION 3.18)
project(cutlass_example LANGUAGES CUDA)

find_path(CUTLASS_INCLUDE_DIR cutlass/cutlass.h REQUIRED)

add_executable(example gemm.cu)
target_include_directories(example SYSTEM PRIVATE "${CUTLASS_INCLUDE_DIR}")
target_compile_features(example PRIVATE cuda_std_17)
target_compile_options(example PRIVATE --expt-relaxed-constexpr)
