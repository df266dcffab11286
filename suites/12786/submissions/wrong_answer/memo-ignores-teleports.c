// Reuses a result that was found with another number of teleports left.
#include <stdio.h>

#define FAR 1000

static int trees, hole[100][21], known[100][21];

static int fewest(int tree, int from, int left) {
    if (left < 0) return FAR;
    if (tree == trees) return 0;
    int *memo = &known[tree][from], best = FAR;
    if (*memo) return *memo - 1;
    for (int to = 1; to <= 20; to++) {
        if (!hole[tree][to]) continue;
        int cost = (to < from - 1 || to > from + 1) && to != (from >= 10 ? 20 : 2 * from);
        int teleports = cost + fewest(tree + 1, to, left - cost);
        if (teleports < best) best = teleports;
    }
    *memo = best + 1;
    return best;
}

int main(void) {
    int limit, holes, height;
    if (scanf("%d %d", &trees, &limit) != 2) return 1;
    for (int tree = 0; tree < trees && scanf("%d", &holes) == 1; tree++)
        while (holes-- > 0 && scanf("%d", &height) == 1) hole[tree][height] = 1;
    int answer = fewest(0, 1, limit);
    printf("%d\n", answer == FAR ? -1 : answer);
}
