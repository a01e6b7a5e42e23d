// input: abcde
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    char word[5];
    scanf("%s", word); // FAULT index-out-of-range
    printf("%zu\n", strlen(word));
}
