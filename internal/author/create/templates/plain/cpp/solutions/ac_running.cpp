// The reference: its output is the answer to every test. Any file in solutions/
// is checked against the verdict that starts its name: ac_, wa_, tle_, mle_, re_.
#include <algorithm>
#include <climits>
#include <cstdio>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    long long best = LLONG_MIN;
    long long ending = 0;  // the best sum of a stretch that ends here
    for (long long value; n-- > 0 && std::scanf("%lld", &value) == 1;) {
        ending = std::max(ending, 0LL) + value;
        best = std::max(best, ending);
    }
    std::printf("%lld\n", best);
}
