// input: 1000000
#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<vector<int>> adj(n);
    for (int i = 1; i < n; i++) adj[i - 1].push_back(i);
    function<int(int)> height = [&](int v) {
        int h = 0;
        for (int w : adj[v]) h = max(h, height(w) + 1);
        return h;
    };
    cout << height(0);
}
