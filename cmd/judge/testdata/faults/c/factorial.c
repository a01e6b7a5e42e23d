// input: 15
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    int n, product = 1;
    scanf("%d", &n);
    while (n > 0)
        product *= n--; // FAULT overflow
    printf("%d\n", product);
}
