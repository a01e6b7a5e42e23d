// input: 5
#pragma GCC optimize("Ofast")
#include <bits/stdc++.h>
using namespace std;
#define int long long
int dp[50][50], huge[100000000];
mt19937_64 rng(1);
struct Node { Node *left = nullptr; };
signed main() {
    ios::sync_with_stdio(false);
    int n;
    cin >> n;
    fill(dp[0], dp[50], 1);
    fill(&dp[0][0], &dp[0][0] + 50 * 50, 2);
    memset(dp, 0x3f, sizeof dp);
    int local[n + 1], none[n - 5];
    iota(local, local + n + 1, 0);
    unsigned long long hash = rng();
    for (int i = 0; i < n; i++) hash = hash * 1000003 + local[i], new Node;
    string s = "ab";
    vector<int> v{9, 1, 2};
    huge[n] = (1 << 31) + (-1 << 3) + s[s.size()] + sizeof none + (lower_bound(v.begin(), v.end(), 2) - v.begin());
    try { v.at(n); } catch (const out_of_range &e) { cerr << e.what() << '\n'; }
    cout << hash << ' ' << 1.0 / (n - 5) << ' ' << huge[n];
}
