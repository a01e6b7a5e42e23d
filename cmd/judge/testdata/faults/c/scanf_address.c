// input: 6
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int n;
int main(void) {
    scanf("%d", n); // FAULT null-pointer
    printf("%d\n", n);
}
