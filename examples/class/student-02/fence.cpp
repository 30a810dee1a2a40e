#include <cmath>
#include <cstdio>

int main() {
    int n;
    double x[1000], y[1000], length = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lf %lf", x + i, y + i);
    for (int i = 0; i < n; i++) length += hypot(x[i] - x[(i + 1) % n], y[i] - y[(i + 1) % n]);
    printf("%.9f\n", length);
}
