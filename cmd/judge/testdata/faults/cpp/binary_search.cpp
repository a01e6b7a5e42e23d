// input: 10
#include <bits/stdc++.h>
using namespace std;
bool fits(long long side, long long n) { return side * side <= n; }
int main() {
    long long n, low = 0, high = 100;
    cin >> n;
    while (low < high) { // FAULT still-running
        long long mid = (low + high) / 2;
        if (fits(mid, n)) low = mid;
        else high = mid - 1;
    }
    cout << low;
}
