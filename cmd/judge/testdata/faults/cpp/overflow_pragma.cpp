// input: 100000 100000
#pragma GCC optimize("O3,unroll-loops")
#include <bits/stdc++.h>
using namespace std;
int area(int w, int h) {
    return w * h; // FAULT overflow
}
int main() {
    int w, h;
    cin >> w >> h;
    long long total = area(w, h);
    cout << total;
}
