/* Reads an input. Exit status 0 means valid; otherwise standard error says why not. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static void reject(const char *cause, const char *what) {
    fprintf(stderr, "%s %s\n", what, cause);
    exit(1);
}

static long long read_number(const char *what, long long low, long long high, char after) {
    long long value = 0;
    int digits = 0, next = getchar(), is_negative = next == '-';
    if (is_negative) next = getchar();
    for (; next >= '0' && next <= '9'; next = getchar(), digits++) {
        if (digits == 1 && value == 0) reject("has a leading zero", what);
        if (value > (LLONG_MAX - (next - '0')) / 10) reject("is out of range", what);
        value = 10 * value + (next - '0');
    }
    if (digits == 0) reject("is missing", what);
    if (is_negative && value == 0) reject("is zero with a sign", what);
    if (is_negative) value = -value;
    if (value < low || value > high) reject("is out of range", what);
    if (next != after) reject(after == ' ' ? "needs one space after it" : "must end its line", what);
    return value;
}

int main(void) {
    long long count = read_number("N", 1, 100, '\n');
    while (count-- > 0) read_number("a number", 0, 1000000000, count > 0 ? ' ' : '\n');
    if (getchar() != EOF) reject("goes on after the last number", "the input");
    return 0;
}
