#include <cstdio>

#define VALUE 1
#include "own.cuh"

int fetch_b();

int main() {
    int a = fetch();
    printf("a=%d b=%d\n", a, fetch_b());
}
