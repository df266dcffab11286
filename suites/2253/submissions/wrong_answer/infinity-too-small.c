// Takes 5000 jumps for out of reach.
#include <stdio.h>

#define FAR 5000

static char blocked[10001];
static short fewest[10001][143];

int main(void) {
    int last, count, stone, answer = FAR;
    if (scanf("%d %d", &last, &count) != 2) return 1;
    while (count-- > 0 && scanf("%d", &stone) == 1) blocked[stone] = 1;
    for (stone = 1; stone <= last; stone++)
        for (int speed = 0; speed < 143; speed++) fewest[stone][speed] = FAR;
    fewest[1][0] = 0;
    for (stone = 2; stone <= last; stone++)
        for (int speed = 1; speed < stone && speed < 142 && !blocked[stone]; speed++)
            for (int before = speed - 1; before <= speed + 1; before++)
                if (fewest[stone - speed][before] + 1 < fewest[stone][speed])
                    fewest[stone][speed] = fewest[stone - speed][before] + 1;
    for (int speed = 1; speed < 142; speed++)
        if (fewest[last][speed] < answer) answer = fewest[last][speed];
    printf("%d\n", answer == FAR ? -1 : answer);
}
