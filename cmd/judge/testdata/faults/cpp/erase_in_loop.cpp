// input: 4
#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    set<int> s;
    for (int i = 0; i < n; i++) s.insert(i);
    for (auto it = s.begin(); it != s.end(); ++it) // FAULT bad-iterator
        if (*it % 2) s.erase(it);
    cout << s.size();
}
