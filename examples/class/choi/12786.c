#include <stdio.h>

int main(void) {
    int trees, teleports;
    scanf("%d %d", &trees, &teleport);
    printf("%d\n", -1);
}
