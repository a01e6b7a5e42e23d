// input: 5
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
long fib(int n) {
    if (n == 1) return 1;
    return fib(n - 1) + fib(n - 2); // FAULT stack-overflow
}
int main(void) {
    int n;
    scanf("%d", &n);
    printf("%ld\n", fib(n));
}
