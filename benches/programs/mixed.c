/* Does what the input tells this student to do. The soak lists the behaviours. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long number;

static void *answer(void *unused) {
    printf("%ld\n", 2 * number);
    return unused;
}

int main(void) {
    int behaviour = 0;
    pthread_t thread;
    if (scanf("%ld", &number) != 1) return 1;
    for (int skipped = 0; skipped <= STUDENT; skipped++)
        if (scanf("%d", &behaviour) != 1) return 1;
    switch (behaviour) {
    case 1: number++; break;
    case 2: answer(0); return 3;
    case 3: abort();
    case 4:
        if (fork() == 0) {
            setsid();
            sleep(600);
            _exit(0);
        }
        break;
    case 5:
        if (access("left", F_OK) == 0 || !fopen("left", "w")) return 1;
        break;
    case 6: return pthread_create(&thread, 0, answer, 0) || pthread_join(thread, 0);
    case 7:
        for (int line = 0; line < 200; line++) fprintf(stderr, "%1000d\n", line);
        break;
    case 8:
        for (int line = 0; line < 1000000; line++) printf("%1000d\n", line);
        break;
    case 9:
        for (int mib = 0; mib < 256; mib++) {
            char *volatile block = malloc(1 << 20);
            memset(block, 1, 1 << 20);
        }
        break;
    case 10:
        while (clock() < 60 * CLOCKS_PER_SEC) {}
        break;
    case 11: sleep(60); break;
    }
    answer(0);
}
