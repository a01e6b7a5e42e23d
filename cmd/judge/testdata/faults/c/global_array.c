// input: 100
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int prime[100];
int main(void) {
    int n, count = 0;
    scanf("%d", &n);
    for (int i = 2; i <= n; i++)
        if (!prime[i]) // FAULT index-out-of-range
            for (int j = (count++, i * i); j < n; j += i) prime[j] = 1;
    printf("%d\n", count);
}
