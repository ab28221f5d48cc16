#include "os/parallel.h"

#include <sched.h>
#include <stdatomic.h>

#include "os/size.h"
#include "os/thread.h"

/* About the cost of a sleep and a wake. Spinning yields, so a thread that shares the core runs. */
#define SPIN_TIME (50 * ART_MICROSECOND)
/* A yield takes up to a microsecond, which is too long to look away from a loop about to end. */
#define YIELD_AFTER (4 * ART_MICROSECOND)

typedef struct share {
    _Alignas(64) atomic_size_t next;
    size_t end;
} share;

/* `entry` counts the helpers inside the loop, below these flags. */
enum { OPEN = 1 << 30, OWNER_SLEEPS = 1 << 29 };

/* The lock is only for sleeping and waking: a thread that met it on the way into a loop would
 * sleep for longer than the loop takes. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t wake, done;
    atomic_uint sleeping;
    atomic_bool taken; /* by a loop's owner, who alone writes what is not atomic */
    unsigned started;
    _Alignas(64) atomic_uint loops; /* how many have begun */
    atomic_uint entry;
    void (*body)(void *, size_t);
    void *context;
    unsigned share_count;
    share shares[ART_MAX_THREADS];
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .wake = PTHREAD_COND_INITIALIZER,
          .done = PTHREAD_COND_INITIALIZER};

static atomic_uint thread_limit = 1;

unsigned art_parallel_threads(void)
{
    return atomic_load_explicit(&thread_limit, memory_order_relaxed);
}

void art_parallel_set_threads(unsigned threads)
{
    thread_limit = (unsigned)art_min(threads, ART_MAX_THREADS);
}

void art_parallel_after_fork(void)
{
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.wake, NULL);
    pthread_cond_init(&pool.done, NULL);
    pool.started = 0;
    pool.sleeping = 0;
    pool.entry = 0;
    pool.taken = false;
}

static void run_shares(unsigned own)
{
    for (unsigned turn = 0; turn < pool.share_count; turn++) {
        share *from = &pool.shares[(own + turn) % pool.share_count];
        for (;;) {
            const size_t item = atomic_fetch_add_explicit(&from->next, 1, memory_order_relaxed);
            if (item >= from->end) break;
            pool.body(pool.context, item);
        }
    }
}

static void spin_while_equal(const atomic_uint *word, unsigned value)
{
    const uint64_t start = art_now();
    for (uint64_t spent = 0; *word == value && spent < SPIN_TIME; spent = art_now() - start)
        if (spent >= YIELD_AFTER) sched_yield();
}

static void wake_all(pthread_cond_t *cond)
{
    pthread_mutex_lock(&pool.lock); /* whoever has decided to sleep is asleep after this */
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_broadcast(cond);
}

/* Returns whether this helper had a share, and so may expect one in the next loop. */
static bool join_loop(unsigned own)
{
    unsigned entry = pool.entry;
    do {
        if (!(entry & OPEN)) return false;
    } while (!atomic_compare_exchange_weak(&pool.entry, &entry, entry + 1));
    const bool has_share = own < pool.share_count;
    if (has_share) run_shares(own);
    if (--pool.entry == OWNER_SLEEPS) wake_all(&pool.done);
    return has_share;
}

static void help(void *argument)
{
    for (;;) {
        const unsigned seen = pool.loops;
        if (join_loop((unsigned)(uintptr_t)argument)) spin_while_equal(&pool.loops, seen);
        if (pool.loops != seen) continue;
        pthread_mutex_lock(&pool.lock);
        pool.sleeping++;
        while (pool.loops == seen) art_cond_wait(&pool.wake, &pool.lock, ART_NEVER);
        pool.sleeping--;
        pthread_mutex_unlock(&pool.lock);
    }
}

static bool begin_loop(size_t count, void (*body)(void *, size_t), void *context)
{
    const unsigned wanted = (unsigned)art_min(art_parallel_threads(), count);
    if (wanted < 2 || atomic_exchange(&pool.taken, true)) return false;
    while (pool.started + 1 < wanted &&
           art_thread_start("ascendrt-loop", help, (void *)(uintptr_t)(pool.started + 1)))
        pool.started++;
    pool.body = body;
    pool.context = context;
    pool.share_count = wanted;
    for (size_t i = 0, begin = 0; i < wanted; i++) {
        atomic_store_explicit(&pool.shares[i].next, begin, memory_order_relaxed);
        begin += count / wanted + (i < count % wanted);
        pool.shares[i].end = begin;
    }
    pool.entry = OPEN;
    pool.loops++;
    if (pool.sleeping) wake_all(&pool.wake);
    return true;
}

static void end_loop(void)
{
    pool.entry -= OPEN;
    for (unsigned inside; (inside = pool.entry) != 0;) {
        spin_while_equal(&pool.entry, inside);
        if (pool.entry != inside) continue;
        pthread_mutex_lock(&pool.lock);
        pool.entry += OWNER_SLEEPS;
        while (pool.entry != OWNER_SLEEPS) art_cond_wait(&pool.done, &pool.lock, ART_NEVER);
        pthread_mutex_unlock(&pool.lock);
        break;
    }
    pool.taken = false;
}

void art_parallel_for(size_t count, void (*body)(void *context, size_t item), void *context)
{
    if (begin_loop(count, body, context)) {
        run_shares(0);
        end_loop();
    } else {
        for (size_t item = 0; item < count; item++) body(context, item);
    }
}
