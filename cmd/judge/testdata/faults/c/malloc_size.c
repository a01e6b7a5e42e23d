// input: 6
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    int n;
    scanf("%d", &n);
    int *a = malloc(n);
    for (int i = 0; i < n; i++)
        a[i] = i; // FAULT index-out-of-range
    printf("%d\n", a[n / 2]);
}
