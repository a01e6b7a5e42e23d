// Optional: a validator for a rule that input.spec cannot state. To use it, name
// it in problem.toml. It gets only inputs that the spec accepts, and exits with 0
// if they are valid. This example refuses three equal neighbours.
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int& value : a) std::cin >> value;
    for (int i = 2; i < n; i++) {
        if (a[i] == a[i - 1] && a[i] == a[i - 2]) {
            std::cerr << "line 2: three neighbours are equal\n";
            return 1;
        }
    }
}
