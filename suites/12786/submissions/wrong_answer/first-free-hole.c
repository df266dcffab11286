// Commits to the first listed hole that needs no teleport.
#include <stdio.h>

int main(void) {
    int trees, limit, holes, to = 1, height = 1, teleports = 0;
    if (scanf("%d %d", &trees, &limit) != 2) return 1;
    while (trees-- > 0 && scanf("%d", &holes) == 1) {
        int doubled = height >= 10 ? 20 : 2 * height, chosen = 0;
        while (holes-- > 0 && scanf("%d", &to) == 1)
            if (!chosen && (to == doubled || (to >= height - 1 && to <= height + 1))) chosen = to;
        teleports += !chosen;
        height = chosen ? chosen : to;
    }
    printf("%d\n", teleports <= limit ? teleports : -1);
}
