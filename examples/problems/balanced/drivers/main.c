#include <stdio.h>

/* The compiler holds the submission to this declaration. */
int balanced(const char *text);

#include "solution.c"

int main(void) {
    static char text[1001];
    if (scanf("%1000s", text) != 1) return 1;
    puts(balanced(text) ? "yes" : "no");
    return 0;
}
