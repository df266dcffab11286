// Starts wherever the first plum falls.
#include <stdio.h>

static int seconds, falls[1000], known[1000][31][3];

static int best(int second, int left, int at) {
    if (second == seconds) return 0;
    int *memo = &known[second][left][at];
    if (*memo) return *memo - 1;
    int stay = (falls[second] == at) + best(second + 1, left, at);
    int move = left ? (falls[second] != at) + best(second + 1, left - 1, 3 - at) : 0;
    int most = stay > move ? stay : move;
    *memo = most + 1;
    return most;
}

int main(void) {
    int moves;
    if (scanf("%d %d", &seconds, &moves) != 2) return 1;
    for (int second = 0; second < seconds; second++)
        if (scanf("%d", &falls[second]) != 1) return 1;
    printf("%d\n", best(0, moves, falls[0]));
}
