#include <stdio.h>

int n, blocked[10001];

int fewest(int stone, int jump) {
    if (jump < 1 || stone + jump > n || blocked[stone + jump]) return 20000;
    if (stone + jump == n) return 1;
    int best = 20000;
    for (int next = jump - 1; next <= jump + 1; next++) {
        int rest = fewest(stone + jump, next);
        if (rest + 1 < best) best = rest + 1;
    }
    return best;
}

int main(void) {
    int m, stone;
    scanf("%d %d", &n, &m);
    while (m-- && scanf("%d", &stone) == 1) blocked[stone] = 1;
    int best = fewest(1, 1);
    printf("%d\n", best < 20000 ? best : -1);
}
