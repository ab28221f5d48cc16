/* Threads compete for the pool with loops so short that helpers arrive early, late and asleep. */
#include "os/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "harness.h"

enum { OWNERS = 3, LOOPS = 20000, MAX_ITEMS = 64, LONGER_THAN_A_SPIN = 150 /* microseconds */ };

typedef struct loop {
    int runs[MAX_ITEMS]; /* not atomic, so that ThreadSanitizer sees a missing order */
    size_t slow_item;
} loop;

static void count_run(void *context, size_t item)
{
    loop *current = context;
    if (item == current->slow_item) usleep(LONGER_THAN_A_SPIN);
    current->runs[item]++;
}

static void *own_loops(void *seed)
{
    for (int round = 0; round < LOOPS; round++) {
        loop current = {.slow_item = random_below(seed, 1000)};
        const size_t count = random_below(seed, round % 2 ? 5 : MAX_ITEMS);
        art_parallel_for(count, count_run, &current);
        for (size_t item = 0; item < MAX_ITEMS; item++) CHECK(current.runs[item] == (item < count));
        if (random_below(seed, 100) == 0) usleep(random_below(seed, LONGER_THAN_A_SPIN));
        if (round % 1000 == 0) art_parallel_set_threads(2 + random_below(seed, 7));
    }
    return NULL;
}

static void outlast_the_others(void *ended, size_t item)
{
    atomic_int *count = ended;
    for (int milliseconds = 0; item == 0 && *count < MAX_ITEMS - 1; milliseconds++) {
        CHECK(milliseconds < 60000);
        usleep(1000);
    }
    ++*count;
}

static void the_items_behind_a_stuck_one_are_taken_over(void)
{
    atomic_int ended = 0;
    art_parallel_set_threads(2);
    art_parallel_for(MAX_ITEMS, outlast_the_others, &ended);
    CHECK(ended == MAX_ITEMS);
}

int main(void)
{
    the_items_behind_a_stuck_one_are_taken_over();

    pthread_t owners[OWNERS];
    uint64_t seeds[OWNERS] = {1, 2, 3};
    for (int i = 0; i < OWNERS; i++) OK(pthread_create(&owners[i], NULL, own_loops, &seeds[i]));
    for (int i = 0; i < OWNERS; i++) OK(pthread_join(owners[i], NULL));
}
