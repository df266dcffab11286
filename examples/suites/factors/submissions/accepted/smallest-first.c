#include <stdio.h>

int main(void) {
    long n, factor = 2;
    if (scanf("%ld", &n) != 1) return 1;
    while (n % factor != 0) factor++;
    printf("%ld %ld\n", factor, n / factor);
    return 0;
}
