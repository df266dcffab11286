// Keeps for each stone the fewest jumps, and of those the highest speed.
#include <stdio.h>

static int blocked[10001], jumps[10001], speeds[10001];

int main(void) {
    int last, count, stone;
    if (scanf("%d %d", &last, &count) != 2) return 1;
    while (count-- > 0 && scanf("%d", &stone) == 1) blocked[stone] = 1;
    for (stone = 1; stone < last; stone++) {
        if (stone > 1 && !jumps[stone]) continue;
        for (int speed = speeds[stone] - 1; speed <= speeds[stone] + 1; speed++) {
            int to = stone + speed;
            if (speed < 1 || to > last || blocked[to]) continue;
            if (!jumps[to] || jumps[stone] + 1 < jumps[to])
                jumps[to] = jumps[stone] + 1, speeds[to] = speed;
        }
    }
    printf("%d\n", jumps[last] ? jumps[last] : -1);
}
