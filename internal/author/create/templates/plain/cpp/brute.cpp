// The brute force tries every stretch. Keep it plainly right, however slow, and
// share no idea with the reference: the judge compares the two.
#include <cstdio>
#include <vector>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    std::vector<long long> values(n);
    for (long long& value : values)
        if (std::scanf("%lld", &value) != 1) return 1;
    long long best = values[0];
    for (int first = 0; first < n; first++) {
        long long sum = 0;
        for (int last = first; last < n; last++) {
            sum += values[last];
            if (sum > best) best = sum;
        }
    }
    std::printf("%lld\n", best);
}
