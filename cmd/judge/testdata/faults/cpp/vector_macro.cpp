// input: 3
// input: 5 1 4
#include <bits/stdc++.h>
using namespace std;
#define int long long
#define rep(i, n) for (int i = 0; i < (n); i++)
signed main() {
    int n, best = 0;
    cin >> n;
    vector<int> a(n);
    rep(i, n) cin >> a[i];
    auto rise = [&](int i) {
        return a[i] - a[i - 1]; // FAULT index-out-of-range
    };
    rep(i, n) best = max(best, rise(i));
    cout << best;
}
