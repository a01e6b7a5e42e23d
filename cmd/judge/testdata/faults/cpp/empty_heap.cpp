// input: 1
// input: 7
#include <bits/stdc++.h>
using namespace std;
int main() {
    int n, x;
    priority_queue<int> q;
    for (cin >> n; n-- && cin >> x;) q.push(x);
    int a = q.top();
    q.pop();
    cout << a + q.top(); // FAULT empty-container
}
