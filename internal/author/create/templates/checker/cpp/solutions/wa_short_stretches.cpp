// A mistake that the tests must catch: it tries stretches of at most 8 numbers,
// which is enough only for the group small.
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<long long> values(n);
    for (long long& value : values) std::cin >> value;
    long long best = values[0];
    int first = 0, last = 0;
    for (int i = 0; i < n; i++) {
        long long sum = 0;
        for (int j = i; j < n && j < i + 8; j++) {
            sum += values[j];
            if (sum > best) best = sum, first = i, last = j;
        }
    }
    std::cout << first + 1 << ' ' << last + 1 << '\n';
}
