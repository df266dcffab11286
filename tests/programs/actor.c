/* Does the deed that its input names, then prints `ok`. It is both C and C++. */
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __cplusplus
#include <vector>
#endif

#define GIB (1L << 30)
#define IS(name) (strcmp(deed, name) == 0)

static volatile char table[GIB];

/* Spins until this process has used that many milliseconds. */
static void *burn(void *millis) {
    while (clock() < (long)millis * 1000) {}
    return 0;
}

static int depth(int left) {
    volatile int frame = left;
    return left ? depth(left - 1) + (frame > 0) : 0;
}

static void in_threads(long millis) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) assert(pthread_create(&threads[i], 0, burn, (void *)millis) == 0);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
}

static void grow(void) {
#ifdef __cplusplus
    std::vector<long> numbers;
    while (numbers.size() < GIB / 8) numbers.push_back(1);
    table[0] = numbers.back();
#else
    char *volatile bytes = 0;
    for (long size = 1 << 20; size <= GIB; size *= 2) memset(bytes = realloc(bytes, size), 1, size);
#endif
}

int main(void) {
    char deed[32], word[4096];
    if (scanf("%31s %4095s", deed, word) != 2) return 1;
    if (IS("grow")) grow();
    if (IS("table")) for (long at = 0; at < GIB; at += 4096) table[at] = 1;
    if (IS("reserve")) *(volatile char *)malloc(GIB) = 1;
    if (IS("assert")) assert(!"last words");
    if (IS("divide")) raise(SIGFPE);
    if (IS("recurse")) assert(depth(1000000) == 1000000), in_threads(0);
    if (IS("sleep")) sleep(100);
    if (IS("block")) {
        int ends[2];
        alarm(100);
        assert(pipe(ends) == 0 && read(ends[0], word, 1) == 1);
    }
    if (IS("burn")) burn((void *)atol(word));
    if (IS("threads")) in_threads(400);
    if (IS("children")) {
        for (int i = 0; i < 2; i++) if (fork() == 0) burn((void *)200), _exit(0);
        while (wait(0) > 0) {}
    }
    if (IS("shout")) for (int i = 0; i < 4000000; i++) printf("%999d\n", i);
    if (IS("grumble")) for (int i = 0; i < 40000000; i++) fprintf(stderr, "%999d\n", i);
    if (IS("chatter")) for (int i = 0; i < 1000; i++) printf("%999s\n", ""), fprintf(stderr, "%999d\n", i);
    if (IS("detach")) {
        char *args[] = {(char *)"sleep", word, 0};
        int status;
        pid_t child = fork();
        if (child == 0) setsid(), _exit(posix_spawn(&child, "/bin/sleep", 0, 0, args, args + 2));
        assert(wait(&status) == child && status == 0);
    }
    if (IS("peek") && fopen(word, "r")) puts("opened");
    if (IS("litter")) assert(fopen("litter", "wx"));
    puts("ok");
    if (IS("status")) return fputs("last words\n", stderr), 7;
}
