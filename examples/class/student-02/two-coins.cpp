#include <cstdio>

int main() {
    int n, price, coin[1000];
    scanf("%d %d", &n, &price);
    for (int i = 0; i < n; i++) scanf("%d", coin + i);
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++)
            if (coin[i] + coin[j] == price) return printf("%d %d\n", i + 1, j + 1), 0;
}
