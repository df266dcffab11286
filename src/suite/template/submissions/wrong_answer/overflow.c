/* The sum does not fit in 32 bits. */
#include <stdio.h>

int main(void) {
    unsigned count, sum = 0, number;
    if (scanf("%u", &count) != 1) return 1;
    while (count-- > 0 && scanf("%u", &number) == 1) sum += number;
    printf("%u\n", sum);
    return 0;
}
