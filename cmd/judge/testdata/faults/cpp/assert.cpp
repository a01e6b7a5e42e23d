// input: 5
#include <cassert>
#include <iostream>
int main() {
    int n;
    std::cin >> n;
    assert(n % 2 == 0); // FAULT assertion
    std::cout << n / 2;
}
