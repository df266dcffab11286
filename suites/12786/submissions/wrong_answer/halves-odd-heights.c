// Finds the height before a doubling by a division that rounds down.
#include <stdio.h>

#define FAR 1000

static int glides(int from, int to) {
    return to == from || to == from + 1 || to == from - 1 || from == to / 2 ||
           (to == 20 && from >= 10);
}

int main(void) {
    int trees, limit, holes, to, answer = FAR, fewest[101][21];
    if (scanf("%d %d", &trees, &limit) != 2) return 1;
    for (int tree = 0; tree <= trees; tree++)
        for (int height = 1; height <= 20; height++) fewest[tree][height] = FAR;
    fewest[0][1] = 0;
    for (int tree = 1; tree <= trees && scanf("%d", &holes) == 1; tree++)
        while (holes-- > 0 && scanf("%d", &to) == 1)
            for (int from = 1; from <= 20; from++) {
                int teleports = fewest[tree - 1][from] + !glides(from, to);
                if (teleports < fewest[tree][to]) fewest[tree][to] = teleports;
            }
    for (int height = 1; height <= 20; height++)
        if (fewest[trees][height] < answer) answer = fewest[trees][height];
    printf("%d\n", answer <= limit ? answer : -1);
}
