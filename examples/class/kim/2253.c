#include <stdio.h>
#include <string.h>

static short fewest[10001][145];
static char blocked[10001];

int main(void) {
    int n, m, stone, best = 20000;
    scanf("%d %d", &n, &m);
    while (m-- && scanf("%d", &stone) == 1) blocked[stone] = 1;
    memset(fewest, 0x50, sizeof fewest);
    fewest[1][0] = 0;
    for (int to = 2; to <= n; to++)
        for (int jump = 1; jump < to && jump < 143 && !blocked[to]; jump++)
            for (int last = jump - 1; last <= jump + 1; last++)
                if (fewest[to - jump][last] + 1 < fewest[to][jump])
                    fewest[to][jump] = fewest[to - jump][last] + 1;
    for (int jump = 1; jump < 143; jump++)
        if (fewest[n][jump] < best) best = fewest[n][jump];
    printf("%d\n", best < 20000 ? best : -1);
}
