// input: 20000
#include <bits/stdc++.h>
using namespace std;
#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/tree_policy.hpp>
using namespace __gnu_pbds;
int main() {
    int n;
    cin >> n;
    tree<int, null_type, less<int>, rb_tree_tag, tree_order_statistics_node_update> seen;
    gp_hash_table<int, int> count;
    long long inversions = 0;
    for (int i = 0; i < n; i++) {
        int x = i * 7919 % n;
        inversions += i - seen.order_of_key(x);
        seen.insert(x), count[x]++;
    }
    cout << inversions;
}
