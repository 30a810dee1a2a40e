#include <stdio.h>

int main(void) {
    int a, b, c;
    scanf("%d %d %d", &a, &b, &c);
    int best = a;
    if (b > best) best = b;
    if (c > best) best = c;
    printf("%d\n", best);
}
