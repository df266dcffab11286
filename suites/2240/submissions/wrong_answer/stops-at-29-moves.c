// Has 30 columns for the 31 counts from 0 to 30.
#include <stdio.h>

int main(void) {
    int seconds, moves, answer = 0;
    int caught[30] = {0};
    if (scanf("%d %d", &seconds, &moves) != 2) return 1;
    if (moves > 29) moves = 29;
    for (int second = 0, tree; second < seconds && scanf("%d", &tree) == 1; second++)
        for (int used = moves; used >= 0; used--) {
            if (used > 0 && caught[used - 1] > caught[used]) caught[used] = caught[used - 1];
            if (used % 2 + 1 == tree) caught[used]++;
        }
    for (int used = 0; used <= moves; used++)
        if (caught[used] > answer) answer = caught[used];
    printf("%d\n", answer);
}
