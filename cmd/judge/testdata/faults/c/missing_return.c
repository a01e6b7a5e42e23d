// input: 12 18
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int gcd(int a, int b) {
    if (b == 0) return a;
    gcd(b, a % b);
} // FAULT missing-return
int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", gcd(a, b));
}
