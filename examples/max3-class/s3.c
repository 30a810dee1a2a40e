#include <stdio.h>

int main(void) {
    int x, best = -1000;
    while (scanf("%d", &x) == 1)
        if (x > best) best = x;
    printf("%d\n", best);
}
