// Moves whenever the plum is at the other tree, until no move is left.
#include <stdio.h>

int main(void) {
    int seconds, moves, tree, at = 1, caught = 0;
    if (scanf("%d %d", &seconds, &moves) != 2) return 1;
    while (seconds-- > 0 && scanf("%d", &tree) == 1) {
        if (tree != at && moves > 0) at = tree, moves--;
        caught += tree == at;
    }
    printf("%d\n", caught);
}
