#include <stdio.h>

int main(void) {
    int a, b, c;
    scanf("%d %d %d", &a, &b, &c);
    int ab = a > b ? a : b;
    printf("%d\n", ab > c ? ab : c);
}
