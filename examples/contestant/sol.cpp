// Counts the stretches of an array whose sum is a multiple of m. It has a bug.
#include <iostream>
#include <vector>

int main() {
    int n, m;
    std::cin >> n >> m;
    std::vector<int> seen(m);
    seen[0] = 1;
    long long total = 0;
    for (int sum = 0, a; n-- && std::cin >> a;) {
        sum = (sum + a) % m;
        total += seen[sum]++;
    }
    std::cout << total << '\n';
}
