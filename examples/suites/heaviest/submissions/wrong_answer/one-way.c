/* Takes every edge to lead away from vertex 1. */
#include <stdio.h>

#define MOST 200

static int n, joined[MOST + 1][MOST + 1];
static long long weight[MOST + 1];

/* The heaviest path that starts at `vertex` and leads away from `parent`. */
static long long heaviest(int vertex, int parent) {
    long long best = 0;
    for (int next = 1; next <= n; next++) {
        if (!joined[vertex][next] || next == parent) continue;
        long long below = heaviest(next, vertex);
        if (below > best) best = below;
    }
    return weight[vertex] + best;
}

int main(void) {
    if (scanf("%d", &n) != 1) return 1;
    for (int vertex = 1; vertex <= n; vertex++) {
        if (scanf("%lld", &weight[vertex]) != 1) return 1;
    }
    for (int u, v; scanf("%d %d", &u, &v) == 2;) joined[u][v] = 1;
    printf("%lld\n", heaviest(1, 0));
    return 0;
}
