// input: 0
#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<int> gaps(n - 1); // FAULT bad-size
    cout << gaps.size();
}
