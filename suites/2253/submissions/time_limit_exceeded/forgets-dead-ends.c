// Searches again from every state that leads nowhere.
#include <stdio.h>

#define FAR 20000

static int last;
static char blocked[10001];
static short known[10001][142];

static int fewest(int stone, int speed) {
    if (stone == last) return 0;
    if (known[stone][speed] && known[stone][speed] != FAR) return known[stone][speed];
    int best = FAR;
    for (int next = speed > 1 ? speed - 1 : 1; next <= speed + 1; next++) {
        if (stone + next > last || blocked[stone + next]) continue;
        int jumps = 1 + fewest(stone + next, next);
        if (jumps < best) best = jumps;
    }
    return known[stone][speed] = best;
}

int main(void) {
    int count, stone;
    if (scanf("%d %d", &last, &count) != 2) return 1;
    while (count-- > 0 && scanf("%d", &stone) == 1) blocked[stone] = 1;
    printf("%d\n", fewest(1, 0) == FAR ? -1 : fewest(1, 0));
}
