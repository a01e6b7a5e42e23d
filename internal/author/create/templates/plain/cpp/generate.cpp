// Optional: a generator for inputs of a special shape. To use it, name it in
// problem.toml. The same seed must give the same input, so never draw from the
// clock. This example prints numbers whose signs alternate.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937_64 random(std::atoll(argv[1]));
    const int n = 1000;
    std::printf("%d\n", n);
    for (int i = 1; i <= n; i++) {
        // Not uniform_int_distribution, which differs from one compiler to the next.
        int value = 1 + random() % 1000000000;
        std::printf("%d%c", i % 2 ? value : -value, i < n ? ' ' : '\n');
    }
}
