// The validator reads one input and exits with 0 if it is valid. Otherwise it says
// on stderr which line breaks which rule. Be strict about spacing too: contestants
// rely on it, and `judge add` fixes stray blanks by itself.
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

int lineNumber = 0;

[[noreturn]] void fail(const std::string& rule) {
    std::cerr << "line " << lineNumber << ": " << rule << "\n";
    std::exit(1);
}

std::string readLine() {
    lineNumber++;
    std::string line;
    if (!std::getline(std::cin, line)) fail("the input ends too early");
    if (std::cin.eof()) fail("the line has no newline at its end");
    return line;
}

// Reads a line of `count` numbers from low to high, with single spaces between.
std::vector<long long> readNumbers(const std::string& name, size_t count, long long low, long long high) {
    std::string line = readLine();
    std::vector<long long> numbers;
    for (size_t start = 0, end = 0; !line.empty() && end != std::string::npos; start = end + 1) {
        end = line.find(' ', start);
        std::string word = line.substr(start, end - start);
        if (word.empty()) fail("there is a stray space");
        long long number = std::strtoll(word.c_str(), nullptr, 10);
        if (std::to_string(number) != word || number < low || number > high)
            fail(name + " must be from " + std::to_string(low) + " to " + std::to_string(high) + ", not " + word.substr(0, 30));
        numbers.push_back(number);
    }
    if (numbers.size() != count)
        fail("expected " + std::to_string(count) + " number(s), found " + std::to_string(numbers.size()));
    return numbers;
}

void readEnd() {
    lineNumber++;
    if (std::cin.peek() != std::char_traits<char>::eof()) fail("expected the end of the input");
}

int main() {
    // The rules of your problem go here.
    long long n = readNumbers("N", 1, 1, 1000)[0];
    readNumbers("a number", n, -1000000000, 1000000000);
    readEnd();
}
