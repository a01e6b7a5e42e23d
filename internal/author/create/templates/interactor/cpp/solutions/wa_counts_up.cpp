// A mistake that the tests must catch: it counts up from 1, which is quick enough
// only for the group small.
#include <iostream>
#include <string>

int main() {
    int n;
    std::cin >> n;
    std::string reply;
    for (int guess = 1; guess <= n; guess++) {
        std::cout << guess << std::endl;
        if (!(std::cin >> reply) || reply == "correct") return 0;
    }
}
