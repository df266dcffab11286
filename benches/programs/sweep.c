/* Writes over 200 MiB until it is stopped. */
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *volatile block = malloc(200 << 20);
    for (int value = STUDENT;; value++) memset(block, value, 200 << 20);
}
