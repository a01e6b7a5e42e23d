// The reference. Any file in solutions/ is checked against the verdict that starts
// its name: ac_, wa_, tle_, mle_, re_.
#include <iostream>
#include <string>

int main() {
    int low = 1, high;
    std::cin >> high;
    for (std::string reply;;) {
        int guess = (low + high) / 2;
        std::cout << guess << std::endl;  // endl flushes
        if (!(std::cin >> reply) || reply == "correct") return 0;
        if (reply == "higher") low = guess + 1;
        else high = guess - 1;
    }
}
