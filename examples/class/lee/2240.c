#include <stdio.h>

int main(void) {
    int seconds, moves, here = 1, caught = 0;
    scanf("%d %d", &seconds, &moves);
    while (seconds--) {
        int tree;
        scanf("%d", &tree);
        if (tree != here && moves > 0) here = tree, moves--;
        caught += tree == here;
    }
    printf("%d\n", caught);
}
