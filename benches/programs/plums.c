/* The plum tree. The benchmark fills in the condition on which it answers wrongly. */
#include <stdio.h>

int main(void) {
    int seconds, moves, best[32] = {0};
    if (scanf("%d %d", &seconds, &moves) != 2) return 1;
    /* Of the first 20 plums alone, so that a failing input can be shrunk as a real one can. */
    unsigned long long hash = 0;
    for (int tree, plum = 0; plum < seconds && scanf("%d", &tree) == 1; plum++) {
        if (plum < 20) hash = (hash ^ hash >> 29 ^ tree) * 0x9E3779B97F4A7C15ull;
        for (int used = moves; used >= 0; used--) {
            if (used && best[used - 1] > best[used]) best[used] = best[used - 1];
            best[used] += used % 2 + 1 == tree;
        }
    }
    int most = 0;
    for (int used = 0; used <= moves; used++)
        if (best[used] > most) most = best[used];
    printf("%d\n", most + (SLIP));
}
