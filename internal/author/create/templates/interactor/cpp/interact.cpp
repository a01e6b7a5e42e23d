// The interactor gets the path of the input, and talks to the program on stdin and
// stdout. It exits with 0 for AC and 1 for WA, and says why on stderr. The program
// may send anything, or end at any time.
#include <fstream>
#include <iostream>
#include <string>

int wrong(const char* message) {
    std::cerr << message << '\n';
    return 1;
}

int main(int, char** argv) {
    int n, secret;
    std::ifstream(argv[1]) >> n >> secret;
    std::cout << n << std::endl;  // endl flushes
    for (int left = 10; left > 0; left--) {
        int guess;
        if (!(std::cin >> guess) || guess < 1 || guess > n) return wrong("expected a guess from 1 to N");
        if (guess == secret) {
            std::cout << "correct" << std::endl;
            std::string more;
            return std::cin >> more ? wrong("there is more after the correct guess") : 0;
        }
        std::cout << (secret > guess ? "higher" : "lower") << std::endl;
    }
    return wrong("10 guesses did not find the secret");
}
