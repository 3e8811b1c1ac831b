cmake_minimum_required(VERSION 3.18)
project(cubes LANGUAGES CUDA)

add_library(kernels MODULE src/kernels.cu)
install(TARGETS kernels DESTINATION cubes)
