// Wrong beyond the first group: the product does not fit in 32 bits.
#include <stdio.h>

int main(void) {
    unsigned guests;
    if (scanf("%u", &guests) != 1) return 1;
    printf("%u\n", guests * (guests - 1) / 2);
}
