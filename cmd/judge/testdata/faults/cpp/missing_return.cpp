// input: 4
#include <bits/stdc++.h>
using namespace std;
int parent[10];
int join(int a, int b) { // FAULT missing-return
    parent[a] = b;
}
int main() {
    int n;
    cin >> n;
    for (int i = 1; i < n; i++) join(i, 0);
    cout << parent[1];
}
