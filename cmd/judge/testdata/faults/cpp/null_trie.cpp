// input: ab
#include <bits/stdc++.h>
using namespace std;
struct Node { Node *next[26] = {}; int words = 0; };
int main() {
    string s;
    cin >> s;
    Node *at = new Node;
    for (char c : s)
        at = at->next[c - 'a']; // FAULT null-pointer
    cout << at->words;
}
