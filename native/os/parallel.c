#include "os/parallel.h"

#include <sched.h>
#include <stdatomic.h>

#include "os/size.h"
#include "os/thread.h"

/* About the cost of a sleep and a wake. Spinning yields, so a thread that shares the core runs. */
#define SPIN_TIME (50 * ART_MICROSECOND)
/* A yield takes up to a microsecond, which is too long to look away from a loop about to end. */
#define YIELD_AFTER (4 * ART_MICROSECOND)
/* About what it costs to move an item's data between cores that share no cache. */
#define PATIENCE (20 * ART_MICROSECOND)

typedef struct share {
    _Alignas(64) atomic_size_t next;
    size_t begin, end;
} share;

/* Helpers enter and leave a loop under the lock. Atomics would do, but ThreadSanitizer in a user's
 * program cannot see ours, and would report races on the memory that helpers touch. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t wake, done;
    unsigned started, sleeping;
    bool taken, open;    /* a loop has the pool; helpers may still join it */
    atomic_uint loops;   /* how many have begun */
    atomic_uint helping; /* helpers inside the loop */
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
    pool.started = pool.sleeping = 0;
    pool.taken = pool.open = false;
    pool.helping = 0;
}

/* One turn of a spin that began at `start`. False once it has lasted `limit`. */
static bool spin(uint64_t start, uint64_t limit)
{
    const uint64_t spent = art_now() - start;
    if (spent >= limit) return false;
    if (spent >= YIELD_AFTER) sched_yield();
    return true;
}

static void spin_while_equal(const atomic_uint *word, unsigned value)
{
    const uint64_t start = art_now();
    while (*word == value && spin(start, SPIN_TIME)) continue;
}

static size_t next_item(const share *of)
{
    return atomic_load_explicit(&of->next, memory_order_relaxed);
}

static bool under_way(const share *s)
{
    const size_t next = next_item(s);
    return next > s->begin && next < s->end;
}

static void run_share(share *from)
{
    for (;;) {
        const size_t item = atomic_fetch_add_explicit(&from->next, 1, memory_order_relaxed);
        if (item >= from->end) return;
        pool.body(pool.context, item);
    }
}

/* Taking an item moves its data. In a repeated loop that makes its owner late the next time, so
 * that it is taken again, for ever. So a thread that is at work gets a little time to finish. */
static void run_shares(unsigned own)
{
    run_share(&pool.shares[own]);
    const uint64_t idle_since = art_now();
    for (unsigned turn = 1; turn < pool.share_count; turn++) {
        share *other = &pool.shares[(own + turn) % pool.share_count];
        while (under_way(other) && spin(idle_since, PATIENCE)) continue;
        if (next_item(other) < other->end) run_share(other);
    }
}

static void help(void *argument)
{
    const unsigned own = (unsigned)(uintptr_t)argument;
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        const unsigned seen = pool.loops;
        if (pool.open && own < pool.share_count) {
            pool.helping++;
            pthread_mutex_unlock(&pool.lock);
            run_shares(own);
            pthread_mutex_lock(&pool.lock);
            if (--pool.helping == 0) pthread_cond_signal(&pool.done);
            pthread_mutex_unlock(&pool.lock);
            spin_while_equal(&pool.loops, seen);
            pthread_mutex_lock(&pool.lock);
        }
        pool.sleeping++;
        while (pool.loops == seen) art_cond_wait(&pool.wake, &pool.lock, ART_NEVER);
        pool.sleeping--;
    }
}

static bool begin_loop(size_t count, void (*body)(void *, size_t), void *context)
{
    const unsigned wanted = (unsigned)art_min(art_parallel_threads(), count);
    if (wanted < 2) return false;
    pthread_mutex_lock(&pool.lock);
    if (pool.taken) {
        pthread_mutex_unlock(&pool.lock);
        return false;
    }
    while (pool.started + 1 < wanted &&
           art_thread_start("ascendrt-loop", help, (void *)(uintptr_t)(pool.started + 1)))
        pool.started++;
    pool.taken = pool.open = true;
    pool.body = body;
    pool.context = context;
    pool.share_count = wanted;
    for (size_t i = 0, begin = 0; i < wanted; i++) {
        atomic_store_explicit(&pool.shares[i].next, begin, memory_order_relaxed);
        pool.shares[i].begin = begin;
        begin += count / wanted + (i < count % wanted);
        pool.shares[i].end = begin;
    }
    pool.loops++;
    const bool wake = pool.sleeping > 0;
    pthread_mutex_unlock(&pool.lock);
    if (wake) pthread_cond_broadcast(&pool.wake);
    return true;
}

static void end_loop(void)
{
    for (unsigned helping; (helping = pool.helping) != 0;) {
        spin_while_equal(&pool.helping, helping);
        if (pool.helping == helping) break;
    }
    pthread_mutex_lock(&pool.lock);
    pool.open = false;
    while (pool.helping) art_cond_wait(&pool.done, &pool.lock, ART_NEVER);
    pool.taken = false;
    pthread_mutex_unlock(&pool.lock);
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
