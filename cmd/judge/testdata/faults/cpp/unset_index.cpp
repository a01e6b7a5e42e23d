// input: 2
// input: 0 0
#include <bits/stdc++.h>
using namespace std;
int main() {
    int n, best, top = 0;
    cin >> n;
    vector<int> a(n);
    for (int i = 0; i < n; i++)
        if (cin >> a[i] && a[i] > top) top = a[i], best = i;
    cout << a[best]; // FAULT index-out-of-range
}
