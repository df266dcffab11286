// Bars tree 2 without a move for the first plum only.
#include <stdio.h>

static int max(int a, int b) { return a > b ? a : b; }

int main(void) {
    static int caught[1001][31][2];
    int seconds, moves, tree;
    if (scanf("%d %d", &seconds, &moves) != 2) return 1;
    for (int t = 1; t <= seconds && scanf("%d", &tree) == 1; t++)
        for (int used = 0; used <= moves; used++)
            for (int at = 0; at < 2; at++) {
                if (t == 1 && used == 0 && at == 1) continue;
                int moved = used > 0 ? caught[t - 1][used - 1][1 - at] : 0;
                caught[t][used][at] = max(caught[t - 1][used][at], moved) + (at + 1 == tree);
            }
    printf("%d\n", max(caught[seconds][moves][0], caught[seconds][moves][1]));
}
