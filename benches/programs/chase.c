/* Follows STEPS links through MIB mebibytes, so that its time depends on the caches. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    long number, steps = STEPS;
    unsigned size = MIB << 18, at = STUDENT;
    unsigned *next = malloc(size * sizeof *next);
    for (unsigned i = 0; i < size; i++) next[i] = (i * 1664525u + 1013904223u) % size;
    while (steps--) at = next[at];
    if (scanf("%ld", &number) == 1) printf("%ld\n", 2 * number + (at == size));
}
