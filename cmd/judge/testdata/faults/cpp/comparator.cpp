// input: 40
#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<int> a(n, 7);
    sort(a.begin(), a.end(), [](int x, int y) { return x >= y; }); // FAULT bad-comparator
    cout << a[0];
}
