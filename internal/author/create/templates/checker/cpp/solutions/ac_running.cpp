// The reference: its output is the answer to every test. Any file in solutions/
// is checked against the verdict that starts its name: ac_, wa_, tle_, mle_, re_.
#include <climits>
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    long long best = LLONG_MIN;
    long long ending = 0;  // the best sum of a stretch that ends here
    int start = 1, first = 1, last = 1;
    for (int i = 1; i <= n; i++) {
        long long value;
        std::cin >> value;
        if (ending <= 0) ending = 0, start = i;
        ending += value;
        if (ending > best) best = ending, first = start, last = i;
    }
    std::cout << first << ' ' << last << '\n';
}
