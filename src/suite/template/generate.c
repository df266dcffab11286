/* generate COUNT LARGEST SEED prints an input. It avoids rand(), which differs between machines. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 4) return 1;
    int count = atoi(argv[1]);
    unsigned long long largest = strtoull(argv[2], NULL, 10), state = strtoull(argv[3], NULL, 10);
    printf("%d\n", count);
    while (count-- > 0) {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        printf("%llu%c", (state >> 32) % (largest + 1), count > 0 ? ' ' : '\n');
    }
    return 0;
}
