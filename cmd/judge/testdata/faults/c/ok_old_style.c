// input: 3
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int seen[10];
int visit(int v) {
    if (v < 0) return 0;
    seen[v] = 1;
    visit(v - 1);
}
int less(const void *a, const void *b) { return *(int *)a - *(int *)b; }
main() {
    int n, *copy = malloc(sizeof seen);
    scanf("%d", &n);
    visit(n);
    qsort(memcpy(copy, seen, sizeof seen), 10, sizeof *copy, less);
    printf("%d\n", copy[9] << 31);
}
