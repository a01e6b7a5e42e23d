// input: abc
#include <iostream>
#include <string>
using namespace std;
int main() {
    string s;
    cin >> s;
    int pairs = 0;
    for (size_t i = 0; i < s.size(); i++)
        pairs += s[i] == s[i + 2]; // FAULT index-out-of-range
    cout << pairs;
}
