// input: 3
#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<int> a(n, 1000000000);
    long long sum = accumulate(a.begin(), a.end(), 0); // FAULT overflow
    cout << sum;
}
