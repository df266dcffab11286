#include <stdio.h>

int main(void) {
    for (int c; (c = getchar_unlocked()) != EOF;) putchar_unlocked(c >= 'a' && c <= 'z' ? c - 32 : c);
}
