// The checker gets three paths: the input, the output and the answer. It exits
// with 0 for AC, 1 for WA and 3 if the answer is at fault, and says why on stderr.
// The output may hold anything, so check all of it.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

const int WRONG = 1, FAULT = 3;

[[noreturn]] void quit(int code, const std::string& message) {
    std::cerr << message << '\n';
    std::exit(code);
}

// Returns the sum of the stretch in a file, or exits with code if it holds none.
long long read_sum(const char* path, const std::vector<long long>& values, int code) {
    std::ifstream file(path);
    int first, last, n = values.size();
    std::string more;
    if (!(file >> first >> last) || file >> more) quit(code, "expected two positions, and nothing else");
    if (first < 1 || first > last || last > n) quit(code, "the positions are not those of a stretch");
    return std::accumulate(values.begin() + first - 1, values.begin() + last, 0LL);
}

int main(int, char** argv) {
    std::ifstream input(argv[1]);
    int n;
    input >> n;
    std::vector<long long> values(n);
    for (long long& value : values) input >> value;
    long long best = read_sum(argv[3], values, FAULT);
    long long got = read_sum(argv[2], values, WRONG);
    if (got != best)
        quit(got < best ? WRONG : FAULT, "the sum is " + std::to_string(got) + ", and the answer's is " + std::to_string(best));
}
