#include <cstdio>
#include <squares.h>

int main() {
    if (!has_gpu()) {
        puts("no GPU to run on");
        return 77;
    }
    bool right = sum_of_squares(100) == 100 * 101 * 201 / 6;
    puts(right ? "the results are right" : "the results are WRONG");
    return right ? 0 : 1;
}
