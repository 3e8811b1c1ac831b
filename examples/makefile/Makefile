# make NVCC=nvcc-shim

NVCC ?= nvcc
# As in many builds, the flags have come from several places and say some things twice.
# nvcc warns about that on every file. The shim keeps the values that nvcc would use.
NVCCFLAGS := -O2 -std=c++14 -arch=sm_75
NVCCFLAGS += -O3 -std=c++17 -gencode arch=compute_75,code=sm_75 -gencode arch=compute_90,code=sm_90

OBJECTS := main.o scale.o

example: $(OBJECTS)
	$(NVCC) $(NVCCFLAGS) -o $@ $^

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -MMD -c -o $@ $<

.PHONY: clean
clean:
	rm -f example *.o *.d

-include $(OBJECTS:.o=.d)
