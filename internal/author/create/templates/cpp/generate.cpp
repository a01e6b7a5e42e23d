// The generator prints one input. Its arguments come from problem.toml:
// SEED MIN_N MAX_N MIN_VALUE MAX_VALUE. The same arguments must give the same
// input, so draw only from the seed, never from the clock.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int argc, char** argv) {
    if (argc != 6) {
        std::fputs("usage: generate SEED MIN_N MAX_N MIN_VALUE MAX_VALUE\n", stderr);
        return 1;
    }
    auto arg = [&](int i) { return std::atoll(argv[i]); };
    std::mt19937_64 random(arg(1));
    // Not uniform_int_distribution, which differs from one compiler to the next.
    auto between = [&](long long low, long long high) {
        return low + static_cast<long long>(random() % (high - low + 1));
    };

    long long n = between(arg(2), arg(3));
    std::printf("%lld\n", n);
    for (long long i = 1; i <= n; i++)
        std::printf("%lld%c", between(arg(4), arg(5)), i < n ? ' ' : '\n');
}
