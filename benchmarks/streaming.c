/* The streaming limit: how fast this machine moves a given traffic with no arithmetic at all.
 * Threads are already running when the clock starts, so waking them costs the limit nothing. */
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#define STREAM(to, value) _mm512_stream_si512((__m512i *)(to), (__m512i)(value))
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define STREAM(to, value) _mm256_stream_si256((__m256i *)(to), (__m256i)(value))
#else
#define VECTOR_BYTES 16
#define STREAM(to, value) (*(to) = (value))
#endif

#if defined(__AVX2__)
#include <immintrin.h>
#endif

typedef uint32_t vector __attribute__((vector_size(VECTOR_BYTES)));

enum { CHUNK = 256 / VECTOR_BYTES, HUGE_PAGE = 2 << 20, STAGGER = 2048 + 512 };

typedef enum method { MEMCPY, VECTOR_COPY, NON_TEMPORAL, IN_PLACE, METHODS } method;

/* A step reads `in` chunks and writes `out`; one of the two is 1. */
typedef struct plan {
    method method;
    size_t steps, in, out;
    vector *from, *to;
} plan;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static inline __attribute__((always_inline)) void pass(const plan *p, method how, size_t in,
                                                       size_t out)
{
    const vector *from = p->from;
    vector *to = p->to;
    for (size_t step = p->steps; step > 0; step--) {
        vector sum[CHUNK] = {0};
        for (size_t chunk = how == IN_PLACE; chunk < in; chunk++)
            for (int i = 0; i < CHUNK; i++) sum[i] += *from++;
        for (size_t chunk = 0; chunk < out; chunk++)
            for (int i = 0; i < CHUNK; i++, to++) {
                if (how == NON_TEMPORAL) STREAM(to, sum[i]);
                if (how == VECTOR_COPY) *to = ~sum[i];
                if (how == IN_PLACE) *to += ~sum[i];
            }
    }
}

__attribute__((noinline)) static void run(const plan *p)
{
    if (p->method == MEMCPY) memcpy(p->to, p->from, p->steps * sizeof(vector[CHUNK]));
    if (p->method == VECTOR_COPY) pass(p, VECTOR_COPY, p->in, p->out);
    if (p->method == NON_TEMPORAL) pass(p, NON_TEMPORAL, p->in, p->out);
    if (p->method == IN_PLACE && p->in == 1) pass(p, IN_PLACE, 1, 1);
    if (p->method == IN_PLACE && p->in > 1) pass(p, IN_PLACE, p->in, 1);
}

typedef struct share {
    plan plan;
    pthread_t thread;
    pthread_barrier_t *barrier;
    size_t repeats;
    double began, ended;
} share;

static void *work(void *argument)
{
    share *s = argument;
    run(&s->plan); /* brings the data to this core */
    pthread_barrier_wait(s->barrier);
    s->began = now();
    for (size_t i = 0; i < s->repeats; i++) run(&s->plan);
    s->ended = now();
    return NULL;
}

/* Seconds for one pass, from the first thread's start to the last one's end. */
static double time_passes(plan whole, unsigned threads, size_t repeats)
{
    share shares[threads];
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, threads);
    for (unsigned i = 0; i < threads; i++) {
        const size_t first = whole.steps * i / threads;
        shares[i] = (share){.plan = whole, .barrier = &barrier, .repeats = repeats};
        shares[i].plan.steps = whole.steps * (i + 1) / threads - first;
        shares[i].plan.from += first * whole.in * CHUNK;
        shares[i].plan.to += first * whole.out * CHUNK;
        if (pthread_create(&shares[i].thread, NULL, work, &shares[i])) abort();
    }
    double began = INFINITY, ended = 0;
    for (unsigned i = 0; i < threads; i++) {
        pthread_join(shares[i].thread, NULL);
        began = fmin(began, shares[i].began);
        ended = fmax(ended, shares[i].ended);
    }
    pthread_barrier_destroy(&barrier);
    return (ended - began) / (double)repeats;
}

/* Tries each method for about `turn` seconds. Negative if there is no memory. */
double streaming_limit(size_t read, size_t written, bool in_place, unsigned threads, double turn)
{
    const size_t chunk = sizeof(vector[CHUNK]), larger = read > written ? read : written;
    const size_t smaller = (size_t)fmax((double)(read + written - larger), (double)chunk);
    const size_t ratio = (size_t)fmax(round((double)larger / (double)smaller), 1);
    plan p = {.in = read > written ? ratio : 1, .out = read > written ? 1 : ratio};
    p.steps = (read + written) / chunk / (ratio + 1) + 1;

    const size_t moved = p.steps * (ratio + 1) * chunk;
    const size_t size = (moved / HUGE_PAGE + 2) * HUGE_PAGE;
    char *memory = aligned_alloc(HUGE_PAGE, size);
    if (!memory) return -1;
    madvise(memory, size, MADV_HUGEPAGE);
    memset(memory, 1, size);
    p.from = (vector *)memory;
    p.to = (vector *)(memory + p.steps * p.in * chunk + STAGGER);

    double best = INFINITY;
    const size_t repeats = (64 << 20) / moved + 1; /* long enough to hide the barrier */
    for (p.method = 0; p.method < METHODS; p.method++) {
        if ((p.method == IN_PLACE) != in_place || (p.method == MEMCPY && ratio > 1)) continue;
        const double end = now() + turn;
        for (int trial = 0; trial < 3 || now() < end; trial++)
            best = fmin(best, time_passes(p, threads, repeats));
    }
    free(memory);
    return best * (double)(read + written) / (double)moved;
}
