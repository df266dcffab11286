// Starts on stone 2 and tests for the goal only after a jump.
#include <stdio.h>

static char blocked[10001], seen[10001][142];
static struct { short stone, speed, jumps; } queue[1000000];

int main(void) {
    int last, count, stone, tail = 1;
    if (scanf("%d %d", &last, &count) != 2) return 1;
    while (count-- > 0 && scanf("%d", &stone) == 1) blocked[stone] = 1;
    queue[0].stone = 2, queue[0].speed = 1, queue[0].jumps = 1;
    if (blocked[2]) tail = 0;
    for (int head = 0; head < tail; head++)
        for (int speed = queue[head].speed - 1; speed <= queue[head].speed + 1; speed++) {
            int to = queue[head].stone + speed, jumps = queue[head].jumps + 1;
            if (speed < 1 || to > last || blocked[to] || seen[to][speed]) continue;
            if (to == last) {
                printf("%d\n", jumps);
                return 0;
            }
            seen[to][speed] = 1;
            queue[tail].stone = to, queue[tail].speed = speed, queue[tail++].jumps = jumps;
        }
    puts("-1");
}
