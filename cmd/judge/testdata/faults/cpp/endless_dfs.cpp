// input: 3
// input: 0 1
// input: 1 2
#include <bits/stdc++.h>
using namespace std;
vector<int> adj[100];
int size_of(int v) {
    int size = 1;
    for (int w : adj[v])
        size += size_of(w); // FAULT stack-overflow
    return size;
}
int main() {
    int n, a, b;
    for (cin >> n; cin >> a >> b;) adj[a].push_back(b), adj[b].push_back(a);
    cout << size_of(0);
}
