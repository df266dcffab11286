// Chooses at every change of tree whether to follow, and remembers nothing.
#include <stdio.h>

static int seconds, falls[1000];

static int best(int second, int left, int at) {
    if (second == seconds) return 0;
    int stay = (falls[second] == at) + best(second + 1, left, at);
    if (falls[second] == at || left == 0 || (second > 0 && falls[second - 1] != at)) return stay;
    int move = 1 + best(second + 1, left - 1, 3 - at);
    return stay > move ? stay : move;
}

int main(void) {
    int moves;
    if (scanf("%d %d", &seconds, &moves) != 2) return 1;
    for (int second = 0; second < seconds; second++)
        if (scanf("%d", &falls[second]) != 1) return 1;
    printf("%d\n", best(0, moves, 1));
}
