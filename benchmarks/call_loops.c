/* A tiny task queued and awaited, and what handing it to another core would cost at the least. */
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

#include "cann_ops_blas.h"

int queue_and_wait(aclblasHandle_t handle, aclrtStream stream, float *x, int calls)
{
    static const float minus_one = -1;
    int status = 0;
    for (int i = 0; i < calls; i++) {
        status |= (int)aclblasSscal(handle, 1, &minus_one, x, 1);
        status |= aclrtSynchronizeStream(stream);
    }
    return status;
}

typedef struct rally {
    pthread_mutex_t lock;
    pthread_cond_t turned;
    int strokes, last_stroke;
    int players;
} rally;

static void *play(void *argument)
{
    rally *game = argument;
    pthread_mutex_lock(&game->lock);
    for (int stroke = game->players++; stroke <= game->last_stroke; stroke += 2) {
        while (game->strokes != stroke) pthread_cond_wait(&game->turned, &game->lock);
        game->strokes++;
        /* Unlocked, so that the other side does not wake only to block on the mutex. */
        pthread_mutex_unlock(&game->lock);
        pthread_cond_signal(&game->turned);
        pthread_mutex_lock(&game->lock);
    }
    pthread_mutex_unlock(&game->lock);
    return NULL;
}

static bool start_on(int cpu, pthread_t *thread, rally *game)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof only, &only);
    const bool started = pthread_create(thread, &attributes, play, game) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* Two threads, each held to its own processor, wake each other in turn. Returns 0 on success. */
int round_trips(int first_cpu, int second_cpu, int trips)
{
    rally game = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, 2 * trips - 1, 0};
    pthread_t first, second;
    if (!start_on(first_cpu, &first, &game)) return 1;
    const bool paired = start_on(second_cpu, &second, &game);
    if (paired) {
        pthread_join(second, NULL);
    } else {
        play(&game); /* lets the first thread finish */
    }
    pthread_join(first, NULL);
    return !paired;
}
