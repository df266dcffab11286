/* checker INPUT OUTPUT ANSWER. The exit status is the verdict, and standard error the message. */
#include <stdio.h>

enum { ACCEPTED = 0, WRONG = 1, FAILED = 3 };

static int say(int verdict, const char *message) {
    fprintf(stderr, "%s\n", message);
    return verdict;
}

int main(int argc, char **argv) {
    FILE *input = argc > 2 ? fopen(argv[1], "r") : NULL;
    FILE *output = input ? fopen(argv[2], "r") : NULL;
    long long n, a, b;
    char extra;
    if (!output || fscanf(input, "%lld", &n) != 1) return say(FAILED, "cannot read the input");
    if (fscanf(output, "%lld %lld %c", &a, &b, &extra) != 2) return say(WRONG, "expected two numbers");
    if (a < 2 || b < 2) return say(WRONG, "both numbers must be above 1");
    if (n % a != 0 || n / a != b) return say(WRONG, "the product is not N");
    return say(ACCEPTED, "ok");
}
