// input: 3 4
#include <bits/stdc++.h>
using namespace std;
int ways[3][4];
int main() {
    int n, m;
    cin >> n >> m;
    ways[0][0] = 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            if (i + 1 < n) ways[i + 1][j] += ways[i][j];
            ways[i][j + 1] += ways[i][j]; // FAULT index-out-of-range
        }
    cout << ways[n - 1][m - 1];
}
