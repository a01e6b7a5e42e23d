// input: 12 18
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int gcd(int a, int b) { // FAULT missing-return
    if (b == 0) return a;
    gcd(b, a % b);
}
int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", gcd(a, b));
}
