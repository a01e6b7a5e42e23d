// A mistake that the tests must catch: it allows an empty stretch. Add a file like
// this for each wrong idea that you expect from contestants.
#include <algorithm>
#include <cstdio>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    long long best = 0;
    long long ending = 0;  // the best sum of a stretch that ends here
    for (long long value; n-- > 0 && std::scanf("%lld", &value) == 1;) {
        ending = std::max(ending, 0LL) + value;
        best = std::max(best, ending);
    }
    std::printf("%lld\n", best);
}
