// input: 5
#include <bits/stdc++.h>
using namespace std;
vector<int> child{0};
int add() { child.push_back(0); return child.size() - 1; }
int main() {
    int n;
    cin >> n;
    for (int i = 0; i < n; i++) {
        int &slot = child[i];
        int id = add();
        slot = id; // FAULT use-after-free
    }
    cout << child[0];
}
