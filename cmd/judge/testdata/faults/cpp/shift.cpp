// input: 40
#include <iostream>
int main() {
    int k;
    std::cin >> k;
    long long subsets = 1 << k; // FAULT bad-shift
    std::cout << subsets;
}
