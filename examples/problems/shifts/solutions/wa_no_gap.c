// Counts the time between the shifts too.
#include <stdio.h>

int main(void) {
	freopen("shifts.in", "r", stdin);
	freopen("shifts.out", "w", stdout);
	int a, b, c, d;
	scanf("%d %d %d %d", &a, &b, &c, &d);
	printf("%d\n", (b > d ? b : d) - (a < c ? a : c));
}
