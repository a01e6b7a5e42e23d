// input: ())
#include <bits/stdc++.h>
using namespace std;
int main() {
    string s;
    cin >> s;
    stack<int> open;
    for (int i = 0; i < (int)s.size(); i++) {
        if (s[i] == '(') { open.push(i); continue; }
        cout << open.top() << ' '; // FAULT empty-container
        open.pop();
    }
}
