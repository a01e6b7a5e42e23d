// input: ab
#include <iostream>
using namespace std;
int main() {
    string s;
    cin >> s;
    cout << s.substr(s.size() - 3); // FAULT index-out-of-range
}
