# nvcc-shim --exec cmake -B build && cmake --build build
#
# The FindCUDA module, which CMake 3.10 replaced, ignores CUDACXX and CMAKE_CUDA_COMPILER.
cmake_minimum_required(VERSION 3.18)
project(findcuda_example LANGUAGES CXX)

find_package(CUDA REQUIRED)
cuda_add_executable(example divisors.cu OPTIONS -arch=sm_75)
