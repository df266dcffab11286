#include <stdio.h>

int main(void) {
    int seconds, moves, best[32] = {0}, most = 0;
    scanf("%d %d", &seconds, &moves);
    while (seconds--) {
        int tree;
        scanf("%d", &tree);
        for (int used = moves; used >= 0; used--) {
            if (used > 0 && best[used - 1] > best[used]) best[used] = best[used - 1];
            best[used] += tree == 1 + used % 2;
            if (best[used] > most) most = best[used];
        }
    }
    printf("%d\n", most);
}
