// input: 6 0
#include <cstdio>
int main() {
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", a % b); // FAULT division-by-zero
}
