# cmake -B build -DCMAKE_CUDA_COMPILER=nvcc-shim && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(cmake_example LANGUAGES CXX CUDA)

# A kernel in one file calls a device function in the other, so the library needs a device link.
add_library(squares SHARED square.cu sum_of_squares.cu)
set_target_properties(squares PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_include_directories(squares PUBLIC include)

add_executable(example main.cpp)
target_link_libraries(example PRIVATE squares)
