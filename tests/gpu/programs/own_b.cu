#define VALUE 2
#include "own.cuh"

int fetch_b() {
    return fetch();
}
