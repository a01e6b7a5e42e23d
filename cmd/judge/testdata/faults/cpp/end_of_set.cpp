// input: 9
#include <bits/stdc++.h>
using namespace std;
int main() {
    int x;
    cin >> x;
    set<int> s{1, 4};
    cout << *s.lower_bound(x); // FAULT bad-iterator
}
