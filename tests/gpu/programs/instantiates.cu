template <typename T> __global__ void answer(T *out) {
    *out = 42;
}

template __global__ void answer<int>(int *);
