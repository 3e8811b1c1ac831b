# This build names nvcc by its place in a toolkit, so it needs a toolkit whose nvcc is the shim:
#
#     nvcc-shim --exec make
#     nvcc-shim --overlay ~/cuda-shim && make CUDA_HOME=~/cuda-shim

CUDA_HOME ?= /usr/local/cuda

example: sum.cu
	$(CUDA_HOME)/bin/nvcc -arch=sm_75 -o $@ $<
