__device__ int square(int number) {
    return number * number;
}
